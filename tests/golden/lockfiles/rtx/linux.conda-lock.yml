# Written by `trtstack lock`. Change the manifest and lock again; do not edit.
version: 1
metadata:
  content_hash:
    linux-64: 16ee44f960ee1c2546092168751199af2497d126d8722a2f2f2620bea171a164
  channels:
  - url: golden
    used_env_vars: []
  platforms:
  - linux-64
  sources:
  - rtx.yaml
package:
- name: bash
  version: '5.2'
  manager: conda
  platform: linux-64
  dependencies: {}
  url: ${CONDA_CHANNEL_ALIAS}/golden/linux-64/bash-5.2-0.conda
  hash:
    md5: fab5bc86f5de215f5ecefd9c8448dc59
    sha256: be9b80c5953ae169726b93be7ed6f6ed331a76fe4bfb071aea372089e7cfd968
  category: main
  optional: false
- name: ca-certificates
  version: '2025.1'
  manager: conda
  platform: linux-64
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
  platform: linux-64
  dependencies: {}
  url: ${CONDA_CHANNEL_ALIAS}/golden/linux-64/coreutils-9.5-0.conda
  hash:
    md5: b0739db46454539f92309a014f33b7b9
    sha256: 5fb1c7e07b1d9414044ffd9006311e79fe6f68c1f6ea2a7c9a3dfc3a4369337e
  category: main
  optional: false
- name: cuda-cudart
  version: 12.9.1
  manager: conda
  platform: linux-64
  dependencies: {}
  url: ${CONDA_CHANNEL_ALIAS}/golden/linux-64/cuda-cudart-12.9.1-0.conda
  hash:
    md5: dd61a26f08d9081f28b1e39638c940a8
    sha256: 36b00206907bc6559530766ceeba86a8a656ac40513027b8e7280d5ab5aa40d7
  category: main
  optional: false
- name: cuda-nvrtc
  version: 12.9.1
  manager: conda
  platform: linux-64
  dependencies: {}
  url: ${CONDA_CHANNEL_ALIAS}/golden/linux-64/cuda-nvrtc-12.9.1-0.conda
  hash:
    md5: 2dae0f3804749117d68daf6296bce85c
    sha256: 3301d04bf5070c53bf05dd83ceb6e1d28682f3bbb2f62eb797398f47ee8aff53
  category: main
  optional: false
- name: cuda-version
  version: '12.9'
  manager: conda
  platform: linux-64
  dependencies: {}
  url: ${CONDA_CHANNEL_ALIAS}/golden/noarch/cuda-version-12.9-0.conda
  hash:
    md5: c60d252a101aedf103108fd9bfe8863a
    sha256: 77480c48cb4219f1d25f661ad323d8233326f3f5d1ec71f76bfdfbc97ac1724a
  category: main
  optional: false
- name: libcublas
  version: 12.9.1
  manager: conda
  platform: linux-64
  dependencies: {}
  url: ${CONDA_CHANNEL_ALIAS}/golden/linux-64/libcublas-12.9.1-0.conda
  hash:
    md5: f0864ce7b1f13a76231e0aef7378c472
    sha256: c69bb45dd89c2c7989c8da8bf8127d9861de2b0d21cd770ebe1c06c447398a56
  category: main
  optional: false
- name: libgcc
  version: '14.1'
  manager: conda
  platform: linux-64
  dependencies: {}
  url: ${CONDA_CHANNEL_ALIAS}/golden/linux-64/libgcc-14.1-0.conda
  hash:
    md5: c982f27ddd4c6682d275cd0d6f8486e3
    sha256: 912114f206508f55ffe00057d460da96201de246716d80946ee8ef7846f72fdb
  category: main
  optional: false
- name: libstdcxx
  version: '14.1'
  manager: conda
  platform: linux-64
  dependencies: {}
  url: ${CONDA_CHANNEL_ALIAS}/golden/linux-64/libstdcxx-14.1-0.tar.bz2
  hash:
    md5: d2613469f165d4905a773e25ea935bc7
    sha256: 672d1cddfca0b84c514a636ee51e025e2e57d9db0d8d474aa67f0d2844d081c4
  category: main
  optional: false
- name: libzlib
  version: 1.3.1
  manager: conda
  platform: linux-64
  dependencies: {}
  url: ${CONDA_CHANNEL_ALIAS}/golden/linux-64/libzlib-1.3.1-0.conda
  hash:
    md5: 528501415f5c9c1ccb8c85030822f678
    sha256: 7f7f4c37c8cf71a60becb7029ef818ade7f7cc33ff9d4d106d19f398e9881e43
  category: main
  optional: false
- name: pip
  version: '25.0'
  manager: conda
  platform: linux-64
  dependencies: {}
  url: ${CONDA_CHANNEL_ALIAS}/golden/noarch/pip-25.0-0.conda
  hash:
    md5: a194063b92f1d33168b938c95f61ae14
    sha256: f74ddc0a57b807b46fad85342ffb43715c383758e1afd6bb172207269dd863be
  category: main
  optional: false
- name: plain
  version: '1.0'
  manager: conda
  platform: linux-64
  dependencies: {}
  url: ${CONDA_CHANNEL_ALIAS}/golden/linux-64/plain-1.0-0.conda
  hash:
    md5: 4f9084a393a4eb2dda5a9460f216c802
    sha256: b74628b24e38f6c5c2eaa083284b5268d16f133e5ba4a26d84e53ef9faafa4bb
  category: main
  optional: false
- name: prefixed
  version: '1.0'
  manager: conda
  platform: linux-64
  dependencies: {}
  url: ${CONDA_CHANNEL_ALIAS}/golden/linux-64/prefixed-1.0-0.conda
  hash:
    md5: 77543c856f151bee897f0c310daded5e
    sha256: b581061e1b0e165950c7462ba28e5f0eb59c7c78abc4fbd3f66243503ce33dba
  category: main
  optional: false
- name: python
  version: 3.12.1
  manager: conda
  platform: linux-64
  dependencies: {}
  url: ${CONDA_CHANNEL_ALIAS}/golden/linux-64/python-3.12.1-0.conda
  hash:
    md5: 99484303d49a3ed01083d9fcd29409cd
    sha256: cecbaa871a0e07e0888640c0751877474848075a86b5af4ec6ffb676dafa4fec
  category: main
  optional: false
- name: sysroot_linux-64
  version: '2.34'
  manager: conda
  platform: linux-64
  dependencies: {}
  url: ${CONDA_CHANNEL_ALIAS}/golden/noarch/sysroot_linux-64-2.34-0.conda
  hash:
    md5: d6391f5dfcf2d91936ca8f7d4b20b2f3
    sha256: 8ca5676f753d8b0bda21ccf046f5f57e763a6593a46bb987fcdcbb14d63d7ec8
  category: build
  optional: true
