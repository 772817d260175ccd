# Written by `trtstack lock`. Change the manifest and lock again; do not edit.
format: 1
platform: linux-64
versions:
  python: 3.12.1
  cuda: '12.9'
  cudart: '12.9'
  cudnn: 9.10.2
  tensorrt: 10.13.3.9
archives:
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
base:
  reference: registry.invalid/base:1
  digest: sha256:01fe515348a13ec7814ce2b6e428d5451b820e3c45734a0850b424f470696282
asked:
  platform: linux-64
  base: registry.invalid/base:1@sha256:01fe515348a13ec7814ce2b6e428d5451b820e3c45734a0850b424f470696282
  role: runtime
  python: '3.12'
  cuda: 12.9 file cuda-linux.tar.xz
  cudnn: 9.10.2 file cudnn-linux.tar.xz
  tensorrt: 10.13.3.9 file tensorrt-x86_64.tar.gz
  channels:
  - golden
  conda:
  - plain
  - rival
derivation:
  providers:
    cuda: archive
    cudnn: archive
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
    - plain
    - rival
    glibc: '2.28'
    cuda: '12.9'
