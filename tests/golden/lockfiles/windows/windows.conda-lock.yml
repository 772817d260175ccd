# Written by `trtstack lock`. Change the manifest and lock again; do not edit.
version: 1
metadata:
  content_hash:
    win-64: 92addb837108599174a2d64491878cf5e04489db5de73d4c7fbd2fbd8531d39f
  channels:
  - url: golden
    used_env_vars: []
  platforms:
  - win-64
  sources:
  - windows.yaml
package:
- name: cmake
  version: 3.31.6
  manager: conda
  platform: win-64
  dependencies: {}
  url: ${CONDA_CHANNEL_ALIAS}/golden/win-64/cmake-3.31.6-0.conda
  hash:
    md5: c9f2001cee00d4008846bfbfa1e33f83
    sha256: 7a1dfcead8225c278284990f06499da71383cc14b3b624324f593b2e8ab138a6
  category: main
  optional: false
- name: ninja
  version: 1.12.1
  manager: conda
  platform: win-64
  dependencies: {}
  url: ${CONDA_CHANNEL_ALIAS}/golden/win-64/ninja-1.12.1-0.conda
  hash:
    md5: 7798233708dc802bbb68918bc0d97dff
    sha256: c0ebce51b3269e7cc0fa8a63800d43c2b583b88cc3534662c849548c0816f015
  category: main
  optional: false
- name: pip
  version: '25.0'
  manager: conda
  platform: win-64
  dependencies: {}
  url: ${CONDA_CHANNEL_ALIAS}/golden/noarch/pip-25.0-0.conda
  hash:
    md5: a194063b92f1d33168b938c95f61ae14
    sha256: f74ddc0a57b807b46fad85342ffb43715c383758e1afd6bb172207269dd863be
  category: main
  optional: false
- name: prefixed
  version: '1.0'
  manager: conda
  platform: win-64
  dependencies: {}
  url: ${CONDA_CHANNEL_ALIAS}/golden/win-64/prefixed-1.0-0.conda
  hash:
    md5: 577105b1e5f5690f9b847d35bc4db4d8
    sha256: 33230608136cadf9dfb6ade7ccff291523db43d2ae91e269ab01582787baf7e7
  category: main
  optional: false
- name: python
  version: 3.12.1
  manager: conda
  platform: win-64
  dependencies: {}
  url: ${CONDA_CHANNEL_ALIAS}/golden/win-64/python-3.12.1-0.conda
  hash:
    md5: e23721ec68ee62e769a3cc37425a319c
    sha256: 7782ae8deeb1f735472b3b02382b3758002487bf08d8e4e8265da40d268a2465
  category: main
  optional: false
- name: ucrt
  version: '14.44'
  manager: conda
  platform: win-64
  dependencies: {}
  url: ${CONDA_CHANNEL_ALIAS}/golden/win-64/ucrt-14.44-0.conda
  hash:
    md5: 43a2af0a24599de256a2d313187f4b32
    sha256: 4349b6989b75fbf19e98da08f1c07f2df06dbf5f391e359bacd12c0390cea93d
  category: main
  optional: false
- name: vc14_runtime
  version: '14.44'
  manager: conda
  platform: win-64
  dependencies: {}
  url: ${CONDA_CHANNEL_ALIAS}/golden/win-64/vc14_runtime-14.44-0.conda
  hash:
    md5: 6125a196c413446c91e2690bf0d1323e
    sha256: 358e6977b7a4c917adb17e9934a8aaeaa19afbf717a159d5d56c5bc19c165592
  category: main
  optional: false
