# Written by `trtstack lock`. Change the manifest and lock again; do not edit.
version: 1
metadata:
  content_hash:
    linux-64: 09ded0ec5f610886dbcff274a09feccc77a984332ca7f24ddb2d3140cb811345
  channels:
  - url: golden
    used_env_vars: []
  platforms:
  - linux-64
  sources:
  - devel.yaml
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
- name: ccache
  version: '13.3'
  manager: conda
  platform: linux-64
  dependencies: {}
  url: ${CONDA_CHANNEL_ALIAS}/golden/linux-64/ccache-13.3-0.conda
  hash:
    md5: 71f2a5847d634f370888d68898cfd757
    sha256: 6341476ba285c48826437de9db541ceb1a3b7889b2e720e2bdb8504e00f8aa01
  category: main
  optional: false
- name: cmake
  version: 3.31.6
  manager: conda
  platform: linux-64
  dependencies: {}
  url: ${CONDA_CHANNEL_ALIAS}/golden/linux-64/cmake-3.31.6-0.conda
  hash:
    md5: f1c6ac95b6b8b996d6276d215695e224
    sha256: 408ad4ab0718ad1d15885dee9201373d20c362bab56dc3741ddf0e8fca714c87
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
- name: gcc
  version: '13.3'
  manager: conda
  platform: linux-64
  dependencies: {}
  url: ${CONDA_CHANNEL_ALIAS}/golden/linux-64/gcc-13.3-0.conda
  hash:
    md5: 4599aef751c699243627c3a851a22cd2
    sha256: 0148b0ded7de83d27936e5daa853723e966daec6102de27d902446450ed36f85
  category: main
  optional: false
- name: gxx
  version: '13.3'
  manager: conda
  platform: linux-64
  dependencies: {}
  url: ${CONDA_CHANNEL_ALIAS}/golden/linux-64/gxx-13.3-0.conda
  hash:
    md5: 05579ff17bdadf89421e0000d047d2fb
    sha256: 86b3fc64155bda907ce8da630d4fe6bdfe390ddc5b8f23d0a4e5159457ce1661
  category: main
  optional: false
- name: gxx_linux-64
  version: '13.3'
  manager: conda
  platform: linux-64
  dependencies: {}
  url: ${CONDA_CHANNEL_ALIAS}/golden/linux-64/gxx_linux-64-13.3-0.conda
  hash:
    md5: ba8a1729ecef252201dbdc5416cb5375
    sha256: e0ee34f83f55e5506c84f542eee5a8bdd9d5b0d04ac266df27ab2379ad738eda
  category: main
  optional: false
- name: intruder
  version: '1.0'
  manager: conda
  platform: linux-64
  dependencies:
    plain: ''
  url: ${CONDA_CHANNEL_ALIAS}/golden/linux-64/intruder-1.0-0.conda
  hash:
    md5: 1898c412d3ebc2023628e6a86e7cd122
    sha256: 405d4f526cf4c46ab48d9491070407ea74e3d32ac7305ddb2234c1e020b1fa27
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
- name: make
  version: '13.3'
  manager: conda
  platform: linux-64
  dependencies: {}
  url: ${CONDA_CHANNEL_ALIAS}/golden/linux-64/make-13.3-0.conda
  hash:
    md5: 127f2739d2b5241e005a9ff2250f6079
    sha256: 259a522bc6ba97b1240c827ea792867ca516a1d45372f1b62c912a5b29f888fa
  category: main
  optional: false
- name: ninja
  version: 1.12.1
  manager: conda
  platform: linux-64
  dependencies: {}
  url: ${CONDA_CHANNEL_ALIAS}/golden/linux-64/ninja-1.12.1-0.conda
  hash:
    md5: 55cf3c9fbba94fe1fff28108cf3aa8d0
    sha256: b701c88cc3934c9752cc41345098a74326bf26725c3770054a5934c68c01a0f1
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
  category: main
  optional: false
