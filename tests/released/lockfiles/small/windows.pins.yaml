# Written by `trtstack lock`. Change the manifest and lock again; do not edit.
format: 1
platform: win-64
versions:
  cmake: 3.31.6
  msvc: '14.44'
commits:
- name: greeter
  repo: https://git.invalid/greeter.git
  ref: main
  commit: 2d9516e3a4cdb3f4d9684144daec93e770267d6c
base:
  reference: registry.invalid/base:1
  digest: sha256:01fe515348a13ec7814ce2b6e428d5451b820e3c45734a0850b424f470696282
asked:
  platform: win-64
  base: registry.invalid/base:1@sha256:01fe515348a13ec7814ce2b6e428d5451b820e3c45734a0850b424f470696282
  role: runtime
  channels:
  - golden
  builds:
  - greeter https://git.invalid/greeter.git main
  compiles: builds
derivation:
  providers:
    cmake: conda
    ninja: conda
  conda:
  - platform: win-64
    channels:
    - golden
    specs:
    - vc14_runtime
    - ucrt
    build_specs:
    - cmake
    - ninja
