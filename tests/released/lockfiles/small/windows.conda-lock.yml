# Written by `trtstack lock`. Change the manifest and lock again; do not edit.
version: 1
metadata:
  content_hash:
    win-64: fc058606cca5718039c9263a3b6a0ec92e43b26dad54fb0e8517ac1dc9b32f4d
  channels:
  - url: golden
    used_env_vars: []
  platforms:
  - win-64
  sources:
  - small.yaml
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
  category: build
  optional: true
- name: ninja
  version: 1.12.1
  manager: conda
  platform: win-64
  dependencies: {}
  url: ${CONDA_CHANNEL_ALIAS}/golden/win-64/ninja-1.12.1-0.conda
  hash:
    md5: 7798233708dc802bbb68918bc0d97dff
    sha256: c0ebce51b3269e7cc0fa8a63800d43c2b583b88cc3534662c849548c0816f015
  category: build
  optional: true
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
