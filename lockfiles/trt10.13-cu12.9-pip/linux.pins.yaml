# Written by `trtstack lock`. Change the manifest and lock again; do not edit.
format: 2
image_format: 2
platform: linux-64
versions:
  python: 3.12.15
  cuda: '12.9'
  cudart: 12.9.79
  tensorrt: 10.13.3.9
  gcc: 13.4.0
  cmake: 3.31.8
wheels:
- name: tensorrt-cu12-libs
  version: 10.13.3.9
  file: tensorrt_cu12_libs-10.13.3.9-py2.py3-none-manylinux_2_28_x86_64.whl
  sha256: bf2008eca911411aa93b852825ea992de33396451ea11713a6eb97c411d3b2e9
  index: nvidia
- name: tensorrt-cu12-bindings
  version: 10.13.3.9
  file: tensorrt_cu12_bindings-10.13.3.9-cp312-none-manylinux_2_28_x86_64.whl
  sha256: 193174cd0aa5ec7d63943d8d3f84ca9ec525477a9db3a9100bf2f77071b3fae8
archives:
- name: protobuf
  kind: source
  file: protobuf-cpp-3.20.1.tar.gz
  url: https://github.com/google/protobuf/releases/download/v3.20.1/protobuf-cpp-3.20.1.tar.gz
  sha256: dddd73664306d7d895a95e1cf18925b31b52785e468727e4635b45edae5166f9
  version: 3.20.1
  build_only: true
commits:
- name: oss
  repo: https://github.com/NVIDIA/TensorRT
  ref: v10.13.3
  commit: 94e2b9ef6d2cce74c76cdad499cca36cc4949197
base:
  reference: nvidia/cuda:12.9.1-base-ubuntu24.04
  digest: sha256:29e5e3425e2e0f5a4e97c9fb4695ba4887cd78210a43cf94c3bcafc6ab01c5e6
asked:
  platform: linux-64
  base: nvidia/cuda:12.9.1-base-ubuntu24.04@sha256:29e5e3425e2e0f5a4e97c9fb4695ba4887cd78210a43cf94c3bcafc6ab01c5e6
  role: devel
  python: '3.12'
  cuda: '12.9'
  tensorrt: 10.13.3.9 from pip
  toolchain:
  - cmake 3.31
  - gcc 13
  - msvc 2022
  channels:
  - conda-forge
  oss: https://github.com/NVIDIA/TensorRT v10.13.3 parsers
derivation:
  providers:
    cuda: conda
    cmake: conda
    ninja: conda
    tensorrt: pip
  conda:
  - platform: linux-64
    channels:
    - conda-forge
    specs:
    - libgcc
    - libstdcxx
    - python=3.12
    - pip
    - cuda-version=12.9
    - cuda-cudart
    - cmake=3.31
    - ninja
    - gcc=13
    - gxx=13
    - gxx_linux-64=13
    - make
    - ccache
    - sysroot_linux-64=2.28
    - cuda-cudart-dev
    - cuda-cudart-static
    - cuda-driver-dev
    - cuda-nvrtc-dev
    - cuda-profiler-api
    - cuda-nvcc
    - cuda-cuobjdump
    glibc: '2.39'
    cuda: '12.9'
