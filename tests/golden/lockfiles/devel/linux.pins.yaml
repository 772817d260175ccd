# Written by `trtstack lock`. Change the manifest and lock again; do not edit.
format: 1
platform: linux-64
versions:
  python: 3.12.1
  cuda: '12.9'
  cudart: '12.9'
  cudnn: 9.10.2
  tensorrt: 10.13.3.9
  gcc: '13.3'
  cmake: 3.31.6
wheels:
- name: tool
  version: '1.0'
  file: tool-1.0-py3-none-any.whl
  sha256: d9474b536e78a4a634ea4e51925adac6892f05d5e0afafb52590b4284fa5a3c0
archives:
- name: sdk
  kind: archive
  file: sdk.tar.gz
  url: inputs/archives/sdk.tar.gz
  sha256: cdf9d0430febd7fcd51ed731a187a399737b0bf14de329272a8030084e9398fb
- name: cuda
  kind: cuda
  file: cuda-linux.tar.xz
  url: inputs/archives/cuda-linux.tar.xz
  sha256: 3c79495067d445676065362404044c2cc822ec74f3ac27f37127ffb3cb2f2611
  version: '12.9'
- name: cudnn
  kind: cudnn
  file: cudnn-linux.tar.xz
  url: inputs/archives/cudnn-linux.tar.xz
  sha256: 3ceea12e4f6a55abddce8daf8590a487b590bd83d45786c4015c9d978518f1f1
  version: 9.10.2
- name: tensorrt
  kind: tensorrt
  file: tensorrt-x86_64.tar.gz
  url: inputs/archives/tensorrt-x86_64.tar.gz
  sha256: a5944b6d933791c655b042e2c3615b8ad84fee1e8a31c16f7dbfdec1a7fb84ab
  version: 10.13.3.9
asked:
  platform: linux-64
  base: scratch
  role: devel
  python: '3.12'
  cuda: 12.9 file cuda-linux.tar.xz
  cudnn: 9.10.2 file cudnn-linux.tar.xz
  tensorrt: 10.13.3.9 file tensorrt-x86_64.tar.gz
  channels:
  - golden
  conda:
  - intruder
  - plain
  - prefixed
  pip:
  - tool
  archives:
  - sdk file sdk.tar.gz
derivation:
  providers:
    cuda: archive
    cudnn: archive
    cmake: conda
    ninja: conda
  conda:
  - platform: linux-64
    channels:
    - golden
    specs:
    - libgcc
    - libstdcxx
    - python=3.12
    - pip
    - libzlib
    - bash
    - coreutils
    - ca-certificates
    - cmake
    - ninja
    - gcc<15
    - gxx<15
    - gxx_linux-64<15
    - make
    - ccache
    - sysroot_linux-64=2.34
    - intruder
    - plain
    - prefixed
    glibc: '2.34'
    cuda: '12.9'
  wheels_key: 4c50018ffc1143c9ca2f1e6d46fd181cbb6ff1a5422c72dbcc1bc69db8c3bdae
