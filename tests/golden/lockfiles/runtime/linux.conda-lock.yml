# Written by `trtstack lock`. Change the manifest and lock again; do not edit.
version: 1
metadata:
  content_hash:
    linux-64: 137ccc49dc55e238d85bf9e867b067a79d21b1a50a1c463f7b26d86939717530
  channels:
  - url: golden
    used_env_vars: []
  platforms:
  - linux-64
  sources:
  - runtime.yaml
package:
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
- name: rival
  version: '1.0'
  manager: conda
  platform: linux-64
  dependencies:
    plain: ''
  url: ${CONDA_CHANNEL_ALIAS}/golden/linux-64/rival-1.0-0.conda
  hash:
    md5: 253d0cdbd7f36d5d1763ffc4d25d4015
    sha256: bf35fda8b26ab0fe519fd39055f6ea43b3acc94d7505304f9b076ff12c651703
  category: main
  optional: false
