# Written by `trtstack lock`. Change the manifest and lock again; do not edit.
format: 1
platform: linux-64
versions:
  python: 3.12.15
  cuda: '12.9'
  cudart: 12.9.79
  tensorrt: 1.4.0.76
wheels:
- name: tensorrt-rtx-cu12-bindings
  version: 1.4.0.76
  file: tensorrt_rtx_cu12_bindings-1.4.0.76-cp312-none-manylinux_2_28_x86_64.whl
  sha256: f09ab1897dc5b546085ad50f585cc7c654cd3535719bc5f8567261d95ae3a695
- name: tensorrt-rtx-cu12-libs
  version: 1.4.0.76
  file: tensorrt_rtx_cu12_libs-1.4.0.76-py3-none-manylinux_2_28_x86_64.whl
  sha256: 0cda5d0a4f50de936efa4d75b5490989887209d49907912f187c945831800c7c
asked:
  platform: linux-64
  base: scratch
  role: runtime
  python: '3.12'
  cuda: '12.9'
  tensorrt: 1.4.0.76 rtx
  channels:
  - conda-forge
derivation:
  providers:
    cuda: conda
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
    - bash
    - coreutils
    - ca-certificates
    build_specs:
    - sysroot_linux-64=2.34
    glibc: '2.34'
    cuda: '12.9'
  wheels_key: e758e4df3b6140c9a2a6248ccfa6364050f509db38378e4880afb2d0a2541d0c
