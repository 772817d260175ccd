# Written by `trtstack lock`. Change the manifest and lock again; do not edit.
format: 1
platform: win-64
versions:
  python: 3.12.1
  cuda: '12.9'
  cudart: '12.9'
  tensorrt: 10.13.3.9
  cmake: 3.31.6
  msvc: '14.44'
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
  file: cuda-windows.zip
  url: inputs/archives/cuda-windows.zip
  sha256: de985c8e780f9be3b6230270d61b4a30b2b2c568f2e14561814d97488e21af42
  version: '12.9'
- name: tensorrt
  kind: tensorrt
  file: tensorrt-windows.zip
  url: inputs/archives/tensorrt-windows.zip
  sha256: d6a9b3c2af99d628445f441da1164d8e863907198ef1dc1778ef5bbb55e29da6
  version: 10.13.3.9
base:
  reference: registry.invalid/base:1
  digest: sha256:01fe515348a13ec7814ce2b6e428d5451b820e3c45734a0850b424f470696282
asked:
  platform: win-64
  base: registry.invalid/base:1@sha256:01fe515348a13ec7814ce2b6e428d5451b820e3c45734a0850b424f470696282
  role: devel
  python: '3.12'
  cuda: 12.9 file cuda-windows.zip
  tensorrt: 10.13.3.9 file tensorrt-windows.zip
  channels:
  - golden
  conda:
  - prefixed
  pip:
  - tool
  archives:
  - sdk file sdk.tar.gz
derivation:
  providers:
    cuda: archive
    cmake: conda
    ninja: conda
  conda:
  - platform: win-64
    channels:
    - golden
    specs:
    - vc14_runtime
    - ucrt
    - python=3.12
    - pip
    - cmake
    - ninja
    - prefixed
    cuda: '12.9'
  wheels_key: 58aefba9245124b9a676a4c6241ece8790a4e4694d58b2abc5610bcdcc2b48fe
