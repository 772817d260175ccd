# The layers of a Windows context: launchers for scripts, and copies in place of links.
channels: [golden]
python: 3.12
cuda: {version: 12.9, url: ../inputs/archives/cuda-windows.zip}
tensorrt: {version: 10.13.3.9, url: ../inputs/archives/tensorrt-windows.zip}
conda: [prefixed]
pip: [tool]
archives:
  - {name: sdk, url: ../inputs/archives/sdk.tar.gz, strip: 1, bin: bin}
files:
  ../own/settings.ini: C:\app\
workdir: C:\work
targets:
  windows:
    platform: win-64
    # A context never reads a Windows base, so any pinned image serves.
    base: registry.invalid/base:1@sha256:01fe515348a13ec7814ce2b6e428d5451b820e3c45734a0850b424f470696282
