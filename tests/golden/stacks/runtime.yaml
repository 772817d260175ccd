# The archives in the runtime role, and files that have to fit in with a base image.
channels: [golden]
role: runtime
python: 3.12
cuda: {version: 12.9, url: ../inputs/archives/cuda-linux.tar.xz}
cudnn: {version: 9.10.2, url: ../inputs/archives/cudnn-linux.tar.xz}
tensorrt:
  version: 10.13.3.9
  url: ../inputs/archives/tensorrt-x86_64.tar.gz
  keep: [cross-platform]
conda: [plain, rival]
files:
  ../own/greet: /bin/greet
  ../own/settings.ini: /gone/settings.ini
  ../own/certificates/pem.crt: /usr/local/share/ca-certificates/own.crt
user: "1234:users"
workdir: /data/work
targets:
  linux:
    base: registry.invalid/base:1@sha256:01fe515348a13ec7814ce2b6e428d5451b820e3c45734a0850b424f470696282
