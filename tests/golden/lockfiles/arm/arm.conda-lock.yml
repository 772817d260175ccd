# Written by `trtstack lock`. Change the manifest and lock again; do not edit.
version: 1
metadata:
  content_hash:
    linux-aarch64: 9006d5e5a98dea7ecc150688b69989e30230e72cda2bb36e9939f0497b30d78e
  channels:
  - url: golden
    used_env_vars: []
  platforms:
  - linux-aarch64
  sources:
  - arm.yaml
package:
- name: bash
  version: '5.2'
  manager: conda
  platform: linux-aarch64
  dependencies: {}
  url: ${CONDA_CHANNEL_ALIAS}/golden/linux-aarch64/bash-5.2-0.conda
  hash:
    md5: 717d85435546d4c657897cf58821d736
    sha256: 3856533777f39fdaf5ebd202d9f03b6d4a4e8c76aeaad3d403f665ea7b4c1c1c
  category: main
  optional: false
- name: ca-certificates
  version: '2025.1'
  manager: conda
  platform: linux-aarch64
  dependencies: {}
  url: ${CONDA_CHANNEL_ALIAS}/golden/noarch/ca-certificates-2025.1-0.conda
  hash:
    md5: 4dddb170d91f1b291e2da4f1503e22c7
    sha256: 421af8596b5b4548bb67d18d2c85a52b341a3bc658a632c7b3acbfcc298e7ecb
  category: main
  optional: false
- name: coreutils
  version: '9.5'
  manager: conda
  platform: linux-aarch64
  dependencies: {}
  url: ${CONDA_CHANNEL_ALIAS}/golden/linux-aarch64/coreutils-9.5-0.conda
  hash:
    md5: e047915deaa025869a9b1322b14029b0
    sha256: 8616b15e82287218035a8df0b4e929675e202d4a2cd6804df6e1646616f520a3
  category: main
  optional: false
- name: libgcc
  version: '14.1'
  manager: conda
  platform: linux-aarch64
  dependencies: {}
  url: ${CONDA_CHANNEL_ALIAS}/golden/linux-aarch64/libgcc-14.1-0.conda
  hash:
    md5: 6f3ed0a0598e2a0c09bb217ea67968c5
    sha256: a8aa264f29ffbb1e117b56efb5a402b3771883448229290f98f8967ebc9021fa
  category: main
  optional: false
- name: libstdcxx
  version: '14.1'
  manager: conda
  platform: linux-aarch64
  dependencies: {}
  url: ${CONDA_CHANNEL_ALIAS}/golden/linux-aarch64/libstdcxx-14.1-0.tar.bz2
  hash:
    md5: 899a9ca03d5c39e7a46912d5afd19b9c
    sha256: 30122f59344e8c2f61f399f8080d8213f31b9ee8c76b21b8764d4127edc43384
  category: main
  optional: false
- name: pip
  version: '25.0'
  manager: conda
  platform: linux-aarch64
  dependencies: {}
  url: ${CONDA_CHANNEL_ALIAS}/golden/noarch/pip-25.0-0.conda
  hash:
    md5: a194063b92f1d33168b938c95f61ae14
    sha256: f74ddc0a57b807b46fad85342ffb43715c383758e1afd6bb172207269dd863be
  category: main
  optional: false
- name: python
  version: 3.12.1
  manager: conda
  platform: linux-aarch64
  dependencies: {}
  url: ${CONDA_CHANNEL_ALIAS}/golden/linux-aarch64/python-3.12.1-0.conda
  hash:
    md5: e9269501d3fa6187c6ca0fc846f69f13
    sha256: 5a4320c93d689b9f173dcd53f7424cee7a1aad08f2088b9e3291da50f51da965
  category: main
  optional: false
- name: sysroot_linux-aarch64
  version: '2.34'
  manager: conda
  platform: linux-aarch64
  dependencies: {}
  url: ${CONDA_CHANNEL_ALIAS}/golden/noarch/sysroot_linux-aarch64-2.34-0.conda
  hash:
    md5: aa5ed1dead13cdb8b04281402d324167
    sha256: 0edabd5850d2cfe9441cd080d08bda951e6d38c4af2d712bfe16855db03af35e
  category: build
  optional: true
