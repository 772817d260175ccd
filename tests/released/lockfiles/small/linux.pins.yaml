# Written by `trtstack lock`. Change the manifest and lock again; do not edit.
format: 1
platform: linux-64
archives:
- name: sdk
  kind: archive
  file: sdk.tar.gz
  url: https://files.invalid/sdk.tar.gz
  sha256: cdf9d0430febd7fcd51ed731a187a399737b0bf14de329272a8030084e9398fb
base:
  reference: registry.invalid/base:1
  digest: sha256:01fe515348a13ec7814ce2b6e428d5451b820e3c45734a0850b424f470696282
asked:
  platform: linux-64
  base: registry.invalid/base:1@sha256:01fe515348a13ec7814ce2b6e428d5451b820e3c45734a0850b424f470696282
  role: runtime
  channels:
  - golden
  archives:
  - sdk https://files.invalid/sdk.tar.gz cdf9d0430febd7fcd51ed731a187a399737b0bf14de329272a8030084e9398fb
derivation:
  conda:
  - platform: linux-64
    channels:
    - golden
    specs:
    - libgcc
    - libstdcxx
    glibc: '2.28'
