# Written by `trtstack lock`. Change the manifest and lock again; do not edit.
format: 1
platform: linux-64
versions:
  python: 3.12.15
  gcc: 13.4.0
  cmake: 3.31.8
sdists:
- source:
    name: native
    version: '1.0'
    file: native-1.0.tar.gz
    sha256: aa6fb31e363573474a24c49c01f4714292b0daf8f4a8037fac2c87fa786b8af1
    index: golden
  build_requires:
  - name: packaging
    version: '26.4'
    file: packaging-26.4-py3-none-any.whl
    sha256: 81383611a09c1bc0b08b76e0fd5829d7c6824c65b27a6aee339da133f4233ea2
    build_only: true
  - name: setuptools
    version: 84.2.1
    file: setuptools-84.2.1-py3-none-any.whl
    sha256: ca140b45d5325a9478f880e351484f62fef15f336462e449ca0c03c873d589c2
    build_only: true
  - name: wheel
    version: 0.48.0
    file: wheel-0.48.0-py3-none-any.whl
    sha256: 3217dcc807155e45db462d7ef2431f5ddda0d7273b700d05a67b271ceb1287ab
    build_only: true
asked:
  platform: linux-64
  base: scratch
  role: runtime
  python: '3.12'
  toolchain:
  - cmake 3.31
  - gcc 13
  channels:
  - conda-forge
  pip:
  - native index golden
  compiles: builds
derivation:
  providers:
    cmake: conda
    ninja: conda
  conda:
  - platform: linux-64
    channels:
    - conda-forge
    specs:
    - libgcc
    - libstdcxx
    - python=3.12
    - pip
    - bash
    - coreutils
    - ca-certificates
    build_specs:
    - cmake=3.31
    - ninja
    - gcc=13
    - gxx=13
    - gxx_linux-64=13
    - make
    - ccache
    - sysroot_linux-64=2.34
    glibc: '2.34'
  wheels_key: 644c605ac93f07f5d553d07853b0bac2d66806fe89b96c4b11e30be3357a445e
