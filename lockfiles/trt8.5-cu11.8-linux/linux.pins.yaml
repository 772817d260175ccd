# Written by `trtstack lock`. Change the manifest and lock again; do not edit.
format: 2
image_format: 2
platform: linux-64
versions:
  python: 3.10.22
  cuda: '11.8'
  cudart: 11.8.89
  cudnn: 8.6.0.163
  tensorrt: 8.5.2.2
wheels:
- name: nvidia-cublas-cu11
  version: 11.11.3.6
  file: nvidia_cublas_cu11-11.11.3.6-py3-none-manylinux2014_x86_64.whl
  sha256: 60252822adea5d0b10cd990a7dc7bedf7435f30ae40083c7a624a85a43225abc
- name: nvidia-cuda-nvrtc-cu11
  version: 11.8.89
  file: nvidia_cuda_nvrtc_cu11-11.8.89-py3-none-manylinux2014_x86_64.whl
  sha256: a8d02f3cba345be56b1ffc3e74d8f61f02bb758dd31b0f20e12277a5a244f756
- name: nvidia-cuda-runtime-cu11
  version: 11.8.89
  file: nvidia_cuda_runtime_cu11-11.8.89-py3-none-manylinux2014_x86_64.whl
  sha256: 92d04069a987e1fbc9213f8376d265df0f7bb42617d44f5eda1f496acea7f2d1
- name: nvidia-cudnn-cu11
  version: 8.6.0.163
  file: nvidia_cudnn_cu11-8.6.0.163-py3-none-manylinux1_x86_64.whl
  sha256: add207b5fb149cfa02919b8f413364ff4ed348a202f6ae3d7922ae5303fa38a3
- name: tensorrt
  version: 8.5.2.2
  file: tensorrt-8.5.2.2-cp310-none-manylinux_2_17_x86_64.whl
  sha256: ea36754388ac2e995c36bccff97c60690256da3d090f03672e0cadbac12226cc
asked:
  platform: linux-64
  base: scratch
  role: runtime
  python: '3.10'
  cuda: 11.8 from pip
  cudnn: 8.6 from pip
  tensorrt: 8.5.2.2 from pip
  channels:
  - conda-forge
derivation:
  providers:
    cuda: pip
    cudnn: pip
    tensorrt: pip
  conda:
  - platform: linux-64
    channels:
    - conda-forge
    specs:
    - libgcc
    - libstdcxx
    - python=3.10
    - pip
    - libzlib
    - bash
    - coreutils
    - ca-certificates
    build_specs:
    - sysroot_linux-64=2.34
    glibc: '2.34'
    cuda: '11.8'
  wheels_key: 0aa0cb3a12edcb8a15632b371d1b02b23e07706ea55135f88c6688e18746573b
