# Written by `trtstack lock`. Change the manifest and lock again; do not edit.
format: 1
platform: linux-64
versions:
  python: 3.12.1
  cuda: '12.9'
  cudart: 12.9.1
  cudnn: 9.10.2.21
  tensorrt: 1.4.0.76
wheels:
- name: nvidia-cudnn-cu12
  version: 9.10.2.21
  file: nvidia_cudnn_cu12-9.10.2.21-py3-none-manylinux_2_28_x86_64.whl
  sha256: ae96b6ec122b55c7e4fdabb9975c7f2af5d4d9ad5e250270840f00e56f1a047e
- name: tensorrt-rtx-cu12-bindings
  version: 1.4.0.76
  file: tensorrt_rtx_cu12_bindings-1.4.0.76-py3-none-manylinux_2_28_x86_64.whl
  sha256: c01ee1c0339aa70f1923f0c2def37e07938d920e9b344dbacad3c090bcfe6a58
- name: tensorrt-rtx-cu12-libs
  version: 1.4.0.76
  file: tensorrt_rtx_cu12_libs-1.4.0.76-py3-none-manylinux_2_28_x86_64.whl
  sha256: d8668a46f40174822233c11744db9d28f8a9a7d8bb81d12fcb56d9e5e8884e52
asked:
  platform: linux-64
  base: scratch
  role: runtime
  python: '3.12'
  cuda: '12.9'
  cudnn: 9.10.2 from pip
  tensorrt: 1.4 rtx
  channels:
  - golden
  conda:
  - plain
  - prefixed
derivation:
  providers:
    cuda: conda
    cudnn: pip
  conda:
  - platform: linux-64
    channels:
    - golden
    specs:
    - libgcc
    - libstdcxx
    - python=3.12
    - pip
    - cuda-version=12.9
    - cuda-cudart
    - cuda-nvrtc
    - libcublas
    - libzlib
    - bash
    - coreutils
    - ca-certificates
    - plain
    - prefixed
    build_specs:
    - sysroot_linux-64=2.34
    glibc: '2.34'
    cuda: '12.9'
  wheels_key: e86f86e508497c3d7d525e24e641fb31db7ee39c8f78f6d13c3a5195ad57a31a
