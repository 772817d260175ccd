# Every kind of layer, on the scratch base.
description: A golden stack
channels: [golden]
python: 3.12
cuda: {version: 12.9, url: ../inputs/archives/cuda-linux.tar.xz}
cudnn: {version: 9.10.2, url: ../inputs/archives/cudnn-linux.tar.xz}
tensorrt: {version: 10.13.3.9, url: ../inputs/archives/tensorrt-x86_64.tar.gz}
gpu_archs: [86, 120]
conda: [plain, prefixed, intruder]
pip: [tool]
archives:
  - {name: sdk, url: ../inputs/archives/sdk.tar.gz, strip: 1, bin: bin, lib: "*/lib", include: include}
files:
  ../own/app: /app
  ../own/settings.ini: /etc/app/
  ../own/certificates: /usr/local/share/ca-certificates
user: app
workdir: /work/here
env:
  PATH: /app:$PATH
  # A no-break space stands between the two words.
  QUOTED: "ten kilometres"
entrypoint: [/app/run.sh]
cmd: [--help]
