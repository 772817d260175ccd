# Written by `trtstack lock`. Change the manifest and lock again; do not edit.
version: 1
metadata:
  content_hash:
    linux-64: 108a633b10ae0d94ebd8ad6c12e15e141e78ecc67364a38b0c1a2bcb355ca6f8
  channels:
  - url: golden
    used_env_vars: []
  platforms:
  - linux-64
  sources:
  - small.yaml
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
