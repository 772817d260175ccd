# Written by `trtstack lock`. Change the manifest and lock again; do not edit.
version: 1
metadata:
  content_hash:
    linux-64: 9817a862efdb3b603ca4e23dda9ee41683d5d7693d98f14c284234d11d990752
  channels:
  - url: conda-forge
    used_env_vars: []
  platforms:
  - linux-64
  sources:
  - compiled.yaml
package:
- name: _openmp_mutex
  version: '4.5'
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    libgomp: '>=7.5.0'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/_openmp_mutex-4.5-20_gnu.conda
  hash:
    md5: a9f577daf3de00bca7c3c76c0ecbd1de
    sha256: 1dd3fffd892081df9726d7eb7e0dea6198962ba775bd88842135a4ddb4deb3c9
  category: main
  optional: false
- name: bash
  version: 5.2.37
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    libgcc: '>=13'
    readline: '>=8.2,<9.0a0'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/bash-5.2.37-h4be8908_0.conda
  hash:
    md5: c918f7141733d412f5c579d07f437690
    sha256: a0ce6ed2b346501be1fcae415e4df04618f822834902dc22174a350ae39c791e
  category: main
  optional: false
- name: binutils_impl_linux-64
  version: 2.46.1
  manager: conda
  platform: linux-64
  dependencies:
    ld_impl_linux-64: 2.46.1
    sysroot_linux-64: ''
    zstd: '>=1.5.7,<1.6.0a0'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/binutils_impl_linux-64-2.46.1-default_hfdba357_103.conda
  hash:
    md5: e86f9dc615d7533c5be8b15b3a1dee8d
    sha256: 98f9ddc6dc5d56a824b7eaea5bab6ad4bb47642288fc70d6b1b4024ac39d5595
  category: build
  optional: true
- name: binutils_linux-64
  version: 2.46.1
  manager: conda
  platform: linux-64
  dependencies:
    binutils_impl_linux-64: 2.46.1
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/binutils_linux-64-2.46.1-default_h4852527_103.conda
  hash:
    md5: ca26f0a4f8d04fd83147af557fbd932c
    sha256: 606a42c754752fb905fe2012d52ff370d47b5b6adefd5f7befc4ec30ce758f23
  category: build
  optional: true
- name: bzip2
  version: 1.0.8
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    libgcc: '>=14'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/bzip2-1.0.8-hda65f42_10.conda
  hash:
    md5: e675fabcf81499adc7edf58124fb1e01
    sha256: 1a0d382c515ebf55f8ee1f38c8b81bc95af5c2acc42ad53b66bc5df932032f96
  category: main
  optional: false
- name: c-ares
  version: 1.34.8
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    libgcc: '>=15'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/c-ares-1.34.8-hebe6cf0_2.conda
  hash:
    md5: 3ad2b403be8fc5612b9159e2ce621f69
    sha256: 9c37cc233238adf366ea75b0e845662a5be07ceadf62e458183516369340274b
  category: build
  optional: true
- name: ca-certificates
  version: 2026.10.18
  manager: conda
  platform: linux-64
  dependencies:
    __unix: ''
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/noarch/ca-certificates-2026.10.18-hbd8a1cb_0.conda
  hash:
    md5: f9f6a9cf041f31438b034dac016e6429
    sha256: d65aa0c8990f34e1e86e6b505c8a149fea6cfbfcccef087a77c0bcb0b4fbe159
  category: main
  optional: false
- name: ccache
  version: '4.14'
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    libgcc: '>=15'
    libhiredis: '>=1.3.0,<1.4.0a0'
    libstdcxx: '>=15'
    xxhash: '>=0.8.3,<0.8.4.0a0'
    zstd: '>=1.5.7,<1.6.0a0'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/ccache-4.14-h420ae53_0.conda
  hash:
    md5: 4a06ca30c8f0c68207c1ab0f25efef03
    sha256: adace394e3f21541d1740b64f8f683cb6f6b9693fe419f49d4460a076090675d
  category: build
  optional: true
- name: cmake
  version: 3.31.8
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    bzip2: '>=1.0.8,<2.0a0'
    libcurl: '>=8.14.1,<9.0a0'
    libexpat: '>=2.7.1,<3.0a0'
    libgcc: '>=14'
    liblzma: '>=5.8.1,<6.0a0'
    libstdcxx: '>=14'
    libuv: '>=1.51.0,<2.0a0'
    libzlib: '>=1.3.1,<2.0a0'
    ncurses: '>=6.5,<7.0a0'
    rhash: '>=1.4.6,<2.0a0'
    zstd: '>=1.5.7,<1.6.0a0'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/cmake-3.31.8-hc85cc9f_0.conda
  hash:
    md5: 057e16a12847eea846ecf99710d3591b
    sha256: 10660ed21b9d591f8306028bd36212467b94f23bc2f78faec76524f6ee592613
  category: build
  optional: true
- name: conda-gcc-specs
  version: 13.4.0
  manager: conda
  platform: linux-64
  dependencies:
    gcc_impl_linux-64: '>=13.4.0,<13.4.1.0a0'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/conda-gcc-specs-13.4.0-h109b0d3_18.conda
  hash:
    md5: fa7ecb1bad14085f74246ebcca368fec
    sha256: c941e26b0898c85e5b4fdbc08d55f5b57d30a7008fcabe3a701f9ba008b79e45
  category: build
  optional: true
- name: coreutils
  version: '9.11'
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    libgcc: '>=14'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/coreutils-9.11-h280c20c_0.conda
  hash:
    md5: c63e2851f3d99a32f4b6991d0460dd25
    sha256: 6b19fb6c45302bdd6c97c5ac219e14bcbb7d9055c758e79d8a2577e705a933f0
  category: main
  optional: false
- name: gcc
  version: 13.4.0
  manager: conda
  platform: linux-64
  dependencies:
    conda-gcc-specs: ''
    gcc_impl_linux-64: 13.4.0
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/gcc-13.4.0-h0dff253_18.conda
  hash:
    md5: 39a519bbdc9c56d4790d7f15f2da4cd7
    sha256: 3eaad231033739335f2b0dfebd000b2203891f198082d774a6fe8f3cbef6a81c
  category: build
  optional: true
- name: gcc_impl_linux-64
  version: 13.4.0
  manager: conda
  platform: linux-64
  dependencies:
    binutils_impl_linux-64: '>=2.45'
    libgcc: '>=13.4.0'
    libgcc-devel_linux-64: 13.4.0
    libgomp: '>=13.4.0'
    libsanitizer: 13.4.0
    libstdcxx: '>=13.4.0'
    libstdcxx-devel_linux-64: 13.4.0
    sysroot_linux-64: ''
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/gcc_impl_linux-64-13.4.0-he2fa53e_18.conda
  hash:
    md5: 1a034b3bff9d06e2858ad7afbc3089f4
    sha256: a72fc88869a522547c33aa80f8e9ab9a925636f074c3688be561b36a30504dd0
  category: build
  optional: true
- name: gcc_linux-64
  version: 13.4.0
  manager: conda
  platform: linux-64
  dependencies:
    binutils_linux-64: ''
    gcc_impl_linux-64: 13.4.0.*
    sysroot_linux-64: ''
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/gcc_linux-64-13.4.0-h5174b15_28.conda
  hash:
    md5: a24872d166cb708ddb01386fe0e9e082
    sha256: 4a6e12079dcff41b45b02a8af124afda58822eae9efedd6925080866c87a7d5c
  category: build
  optional: true
- name: gxx
  version: 13.4.0
  manager: conda
  platform: linux-64
  dependencies:
    gcc: 13.4.0
    gxx_impl_linux-64: 13.4.0
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/gxx-13.4.0-h76987e4_18.conda
  hash:
    md5: 7713811d62bfe17c9ba66136ce9abd01
    sha256: 8c876de9409991e197eb6d723fc502a88012f60da38612166c403794392edc74
  category: build
  optional: true
- name: gxx_impl_linux-64
  version: 13.4.0
  manager: conda
  platform: linux-64
  dependencies:
    gcc_impl_linux-64: 13.4.0
    libstdcxx-devel_linux-64: 13.4.0
    sysroot_linux-64: ''
    tzdata: ''
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/gxx_impl_linux-64-13.4.0-h6a38259_18.conda
  hash:
    md5: 39904d74f923c52a10700e5804920932
    sha256: 95676e274926fe9081205661db1a87169d9cf487bdb17072a63c1d907dfe7f8f
  category: build
  optional: true
- name: gxx_linux-64
  version: 13.4.0
  manager: conda
  platform: linux-64
  dependencies:
    binutils_linux-64: ''
    gcc_linux-64: ==13.4.0
    gxx_impl_linux-64: 13.4.0.*
    sysroot_linux-64: ''
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/gxx_linux-64-13.4.0-hb11295d_28.conda
  hash:
    md5: 8dab174551ee329cb75a3307fc853bb4
    sha256: ad5bb39b993b36d4bbeed3590b89233bc416b430ba53b92a2b1a24e3ab1bff60
  category: build
  optional: true
- name: kernel-headers_linux-64
  version: 5.14.0
  manager: conda
  platform: linux-64
  dependencies: {}
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/noarch/kernel-headers_linux-64-5.14.0-he073ed8_3.conda
  hash:
    md5: 1e453742ed8f6b4250c66be1dd6ba4fe
    sha256: c4d973dd80ab10028b3e4c58c1c6d8f437bfeaf6069dafb1130dabc550e9caf4
  category: build
  optional: true
- name: keyutils
  version: 1.6.3
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    libgcc: '>=15'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/keyutils-1.6.3-h7cc23a3_1.conda
  hash:
    md5: ba55d1b89fd7775e67de8291029b4059
    sha256: dd053c96dcb0dcfd59422aefea9d2fe937a190167f34fba7893ec1e10a7e8963
  category: build
  optional: true
- name: krb5
  version: 1.22.2
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    keyutils: '>=1.6.3,<2.0a0'
    libedit: '>=3.1.20250104,<3.2.0a0,>=3.1.20250104,<4.0a0'
    libgcc: '>=15'
    libstdcxx: '>=15'
    openssl: '>=3.5.7,<4.0a0'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/krb5-1.22.2-hbc21106_2.conda
  hash:
    md5: 53318d715316929a574f83591308b1f8
    sha256: 2a5c38c85e63df84c4e69ee71439841ce570d259ae3060627bb9a49a938d66f4
  category: build
  optional: true
- name: ld_impl_linux-64
  version: 2.46.1
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    zstd: '>=1.5.7,<1.6.0a0'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/ld_impl_linux-64-2.46.1-default_hbd61a6d_103.conda
  hash:
    md5: 2362c70e7e79827c32db35547d9c179b
    sha256: 901649b1edbe841fd4ee7e2d491a05184ed540eb01cdae506872f344babc1d28
  category: main
  optional: false
- name: libcurl
  version: 8.21.0
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    krb5: '>=1.22.2,<1.23.0a0'
    libgcc: '>=14'
    libnghttp2: '>=1.68.1,<2.0a0'
    libssh2: '>=1.11.1,<2.0a0'
    libzlib: '>=1.3.2,<2.0a0'
    openssl: '>=3.5.7,<4.0a0'
    zstd: '>=1.5.7,<1.6.0a0'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/libcurl-8.21.0-hcf29cc6_1.conda
  hash:
    md5: 2c1e55d695b11525c760b486ac0be517
    sha256: 7d243f45a48f62cb8e3b871dd336137fe0fb90094a191756fb553508837f6338
  category: build
  optional: true
- name: libedit
  version: 3.1.20260512
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    libgcc: '>=14'
    ncurses: '>=6.6,<7.0a0'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/libedit-3.1.20260512-pl5321h373387f_0.conda
  hash:
    md5: 27dbd7e2984b8fe48e069379636ccfdd
    sha256: 45301f14f4eb66da57cfaf2d265f3eeee73f8b07e99614ee3afc5b26eea91126
  category: build
  optional: true
- name: libev
  version: '4.33'
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    libgcc: '>=14'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/libev-4.33-h280c20c_3.conda
  hash:
    md5: 7bc31538d6e3fb349e897353969237ec
    sha256: e4418f68d01a6307c4431b585c71b584f40189877364e542ee87deb777f5e85b
  category: build
  optional: true
- name: libexpat
  version: 2.8.5
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    libgcc: '>=15'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/libexpat-2.8.5-hd2095e1_0.conda
  hash:
    md5: 72cfd2b95b0540247220b42f58a148d7
    sha256: 6de73033a7c5f712c9c5a54124e4581e025691029835e5bceaf10a333a7e7bc0
  category: main
  optional: false
- name: libffi
  version: 3.7.0
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    libgcc: '>=15'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/libffi-3.7.0-h81df57d_1.conda
  hash:
    md5: 6525a0b06aa4fd390795f0740636a9dd
    sha256: c8c7583ef063bc3c430f1d48298e5ad24f796a35c22ed5b14183325825a61106
  category: main
  optional: false
- name: libgcc
  version: 16.2.0
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    _openmp_mutex: '>=4.5'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/libgcc-16.2.0-ha9f2e26_7.conda
  hash:
    md5: 735629b400b70eeab21a2ba8f5b1c2ce
    sha256: e031634c3a928f9594eba868bc46ef5230d6571a364a0c63215b06c4563bfcea
  category: main
  optional: false
- name: libgcc-devel_linux-64
  version: 13.4.0
  manager: conda
  platform: linux-64
  dependencies:
    __unix: ''
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/noarch/libgcc-devel_linux-64-13.4.0-hd1d28cc_118.conda
  hash:
    md5: 1012081c5cc2806ba38bf580ca5aa3f5
    sha256: 2f4150691400ec130ffebca96f375224ed47e062f3ab4adecec4acd79463357b
  category: build
  optional: true
- name: libgomp
  version: 16.2.0
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/libgomp-16.2.0-he0feb66_7.conda
  hash:
    md5: d904c7ddd95e026254b4b80808ee9e12
    sha256: 92a0bb350c7be6a4eedcb4e111c60aefd176018e6b1c009a6e025dbe9bbcd758
  category: main
  optional: false
- name: libhiredis
  version: 1.3.0
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    libgcc: '>=13'
    libstdcxx: '>=13'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/libhiredis-1.3.0-h5888daf_1.conda
  hash:
    md5: aa342fcf3bc583660dbfdb2eae6be48e
    sha256: 5638e321719590b00826d218431d5028d1a22a76f281532ce621d9a40d5e0f42
  category: build
  optional: true
- name: liblzma
  version: 5.8.3
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    libgcc: '>=14'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/liblzma-5.8.3-hb03c661_1.conda
  hash:
    md5: 1390b7c5ac0b1d8e447bc5efa6d3c8c2
    sha256: 9787df8c22a59c9a70d3e5a10db9ad663485e75e9ccc3f09bd092cb7b95e0dab
  category: main
  optional: false
- name: libnghttp2
  version: 1.68.1
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    c-ares: '>=1.34.8,<2.0a0'
    libev: '>=4.33,<4.34.0a0,>=4.33,<5.0a0'
    libgcc: '>=15'
    libstdcxx: '>=15'
    libzlib: '>=1.3.2,<2.0a0'
    openssl: '>=3.5.7,<4.0a0'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/libnghttp2-1.68.1-h74cf4be_1.conda
  hash:
    md5: 75d211f04ac87506f1f43420712a69fe
    sha256: 11a2f54a6f391e25738bce0023e6ef499600147bbcf21c1fa69d2e251b03cc6a
  category: build
  optional: true
- name: libnsl
  version: 2.0.1
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    libgcc: '>=13'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/libnsl-2.0.1-hb9d3cd8_1.conda
  hash:
    md5: d864d34357c3b65a4b731f78c0801dc4
    sha256: 927fe72b054277cde6cb82597d0fcf6baf127dcbce2e0a9d8925a68f1265eef5
  category: main
  optional: false
- name: libpython
  version: 3.12.15
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    libgcc: '>=15'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/libpython-3.12.15-ha57cdbe_2_cpython.conda
  hash:
    md5: fe256863f652549334a81a8e49fdf097
    sha256: 37017ac4a784c50f1fc73c7b0eb090c7f29f4541c9014c4b4e10daa275488fdd
  category: main
  optional: false
- name: libsanitizer
  version: 13.4.0
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    libgcc: '>=13.4.0'
    libstdcxx: '>=13.4.0'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/libsanitizer-13.4.0-h2a15e64_18.conda
  hash:
    md5: d4cccd80dee79958aa4581987d8f375d
    sha256: 019d5635f8b546e70886740a255f0ad92f777a990d504d7bb945539b16dbaee1
  category: build
  optional: true
- name: libsqlite
  version: 3.54.1
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    libgcc: '>=15'
    libzlib: '>=1.3.2,<2.0a0'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/libsqlite-3.54.1-h0737f62_100.conda
  hash:
    md5: 5fdfd335c3d653e41c1eea1353d827d0
    sha256: 107ba2f9134b45a6fdaf8d2485f432e3a643fdfaf711a325d0c9139b580b3523
  category: main
  optional: false
- name: libssh2
  version: 1.11.1
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    libgcc: '>=14'
    libzlib: '>=1.3.2,<2.0a0'
    openssl: '>=3.5.7,<4.0a0'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/libssh2-1.11.1-h6154650_1.conda
  hash:
    md5: 5c526561e1d2a2e071941174eae84557
    sha256: 7e463000fa1cba3f3a6597b776f6ab301d425a96e3bc20d0d9d76a3b9f237aa3
  category: build
  optional: true
- name: libstdcxx
  version: 16.2.0
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    libgcc: 16.2.0
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/libstdcxx-16.2.0-h934c35e_7.conda
  hash:
    md5: 9b6707e0caca917fa6ea9ee473f37a5d
    sha256: fa7018298629fc429971fffd6ecba3d27a7b02e4e890d6a93ea01ffebe8cb745
  category: main
  optional: false
- name: libstdcxx-devel_linux-64
  version: 13.4.0
  manager: conda
  platform: linux-64
  dependencies:
    __unix: ''
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/noarch/libstdcxx-devel_linux-64-13.4.0-h6963c3b_118.conda
  hash:
    md5: 2aa85201a0eed4ea8eb47aed81e2cbbe
    sha256: 29477fff696ba73c22dbb958835d0c9d6d78bac8df8fabe29b9508c4ada3e6b3
  category: build
  optional: true
- name: libuuid
  version: 2.42.4
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    libgcc: '>=15'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/libuuid-2.42.4-hcfc3c73_0.conda
  hash:
    md5: 54a948337e66706380ff24d6b5fde63f
    sha256: f34b8d1de9a2bf62476d8608057d9b8a918d97444236dc53a47128f2fae79041
  category: main
  optional: false
- name: libuv
  version: 1.52.1
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    libgcc: '>=14'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/libuv-1.52.1-h280c20c_1.conda
  hash:
    md5: 01c4ed87826af55996768af6dbc936b4
    sha256: 67761d0206f84140047a367eaf9befe03a7e157a29ee25aee0047b40801cc6b6
  category: build
  optional: true
- name: libxcrypt
  version: 4.4.38
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    libgcc: '>=14'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/libxcrypt-4.4.38-h280c20c_0.conda
  hash:
    md5: f7a7ff5a6ab331e037abd34f379a631d
    sha256: f7e9292dd219a6435bbb1223da9586c3e70d66d169c5a92f08db3f2127df04e9
  category: main
  optional: false
- name: libzlib
  version: 1.3.2
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/libzlib-1.3.2-h25fd6f3_3.conda
  hash:
    md5: 0de0122d9570a8ab637c6b73db268389
    sha256: eb8a0db0aa570124f7d2a93d7c7f596e3390df5e047818d873baad32985fc736
  category: main
  optional: false
- name: make
  version: 4.4.1
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    libgcc: '>=15'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/make-4.4.1-h1114479_4.conda
  hash:
    md5: 538c2493de55d1fe2d90e0adc23d4948
    sha256: d6a81e5c142d7be6a992f618097351e7996f81a6295045df3f9b4f498e1066a8
  category: build
  optional: true
- name: ncurses
  version: '6.6'
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    libgcc: '>=14'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/ncurses-6.6-hdb14827_1.conda
  hash:
    md5: ee6c0cd80a60961a1f48aa3e0b91f986
    sha256: 5d46557214ed184381dafe835b7c94a474a1c3b307a08a250b1ea4779b44ffb3
  category: main
  optional: false
- name: ninja
  version: 1.13.2
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    libgcc: '>=14'
    libstdcxx: '>=14'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/ninja-1.13.2-h171cf75_1.conda
  hash:
    md5: 2db7a395d7dc2b6ed5effaf68fb99443
    sha256: 2b5f2e865122f9fc0637f520a7cb22e16b9727b2db6761ee16cb5e6404412c81
  category: build
  optional: true
- name: openssl
  version: 3.6.5
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    ca-certificates: ''
    libgcc: '>=15'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/openssl-3.6.5-h781a0a9_0.conda
  hash:
    md5: 5a51a2ea653f120240b1a9bf76e0aae9
    sha256: 9c1533f1cf784f0e250919c0c9762d0b0e6bc727a79290ffb7cea1ceca1d038c
  category: main
  optional: false
- name: packaging
  version: '26.3'
  manager: conda
  platform: linux-64
  dependencies:
    python: '>=3.9'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/noarch/packaging-26.3-pyhc364b38_0.conda
  hash:
    md5: 936687ed80f295a1f5dbcf8bd34c252c
    sha256: c432626b16768b8dab228bfb706f7060c2d462a21c516d240f68f2f902b5a044
  category: main
  optional: false
- name: pip
  version: 26.2.1
  manager: conda
  platform: linux-64
  dependencies:
    python: '>=3.10,<3.13.0a0'
    setuptools: ''
    wheel: ''
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/noarch/pip-26.2.1-pyh8b19718_0.conda
  hash:
    md5: 77b6cf3b0689d9fc68561df0db9b856d
    sha256: c205bae42eb11b364fe3663a817cbcbc20a8ef544c6b2ff6f391013487117259
  category: main
  optional: false
- name: python
  version: 3.12.15
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    bzip2: '>=1.0.8,<2.0a0'
    ld_impl_linux-64: '>=2.36.1'
    libexpat: '>=2.8.5,<3.0a0'
    libffi: '>=3.7.0,<3.8.0a0'
    libgcc: '>=15'
    liblzma: '>=5.8.3,<6.0a0'
    libnsl: '>=2.0.1,<2.1.0a0'
    libpython: 3.12.15
    libsqlite: '>=3.54.0,<4.0a0'
    libuuid: '>=2.42.4,<3.0a0'
    libxcrypt: '>=4.4.38'
    libzlib: '>=1.3.2,<2.0a0'
    ncurses: '>=6.6,<7.0a0'
    openssl: '>=3.5.9,<4.0a0'
    pip: ''
    readline: '>=8.3,<9.0a0'
    tk: '>=8.6.13,<8.7.0a0'
    tzdata: ''
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/python-3.12.15-h5f976f7_2_cpython.conda
  hash:
    md5: 13cef25ee4055b1fec19d35d20aadda2
    sha256: f8a38c33f627c68e35d02cc5a11eff25eadb853791ac40bf9cc569315d25bc54
  category: main
  optional: false
- name: readline
  version: '8.3'
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    libgcc: '>=15'
    ncurses: '>=6.6,<7.0a0'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/readline-8.3-hd6e31c0_1.conda
  hash:
    md5: 69c01c781e7c8190bbdaf79e3848c5ca
    sha256: 01b3fe073a66e321970d09e04b388708f8cbdca5cdfbfcb7c9eeb470ad10383d
  category: main
  optional: false
- name: rhash
  version: 1.4.6
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    libgcc: '>=14'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/rhash-1.4.6-hb03c661_2.conda
  hash:
    md5: 007602d697e07c11ff9864964eba5ee3
    sha256: 186a5b225077ad5f4656966da947d43307101950751ef4a239b455588756b4e1
  category: build
  optional: true
- name: setuptools
  version: 84.0.0
  manager: conda
  platform: linux-64
  dependencies:
    python: '>=3.10'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/noarch/setuptools-84.0.0-pyh332efcf_0.conda
  hash:
    md5: 62ac906f1cd582c6c264c95625cb9d6f
    sha256: 9e200ee5f9ff19a4d94e4b51c4856d53dec849f91032f345cf0c6bc3d51a7183
  category: main
  optional: false
- name: sysroot_linux-64
  version: '2.34'
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.34'
    kernel-headers_linux-64: 5.14.0
    tzdata: ''
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/noarch/sysroot_linux-64-2.34-h087de78_3.conda
  hash:
    md5: b04e3a97151611d6a35c8c068b2a03a2
    sha256: 08c50c314b331730eeb8f87c39a45e5426a5463e078392ab283e2552d753443e
  category: build
  optional: true
- name: tk
  version: 8.6.13
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    libgcc: '>=15'
    libzlib: '>=1.3.2,<2.0a0'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/tk-8.6.13-noxft_h1df4ec4_4.conda
  hash:
    md5: 676a2f9b1c4fcf57b70aa5c65f6c60d0
    sha256: a1a241d172c1ccab067ba245206dd048bc3c2d1b84504b53c9468e99adfc16a1
  category: main
  optional: false
- name: tzdata
  version: 2026c
  manager: conda
  platform: linux-64
  dependencies: {}
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/noarch/tzdata-2026c-h151e31d_0.conda
  hash:
    md5: fcb489df604d100968b737f2cb6076c6
    sha256: b928c30ddcb0e3f544c6eade8352737e6e610e263276b90232db6a578ef899d8
  category: main
  optional: false
- name: wheel
  version: 0.48.0
  manager: conda
  platform: linux-64
  dependencies:
    packaging: '>=24.0'
    python: '>=3.10'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/noarch/wheel-0.48.0-pyhd8ed1ab_0.conda
  hash:
    md5: 9a2124517bfd5d792e0f7b86eefdfeb8
    sha256: ba64b29b6d418024cb565081a1799262cb2780d2534ff4c14f76aa858c4286cd
  category: main
  optional: false
- name: xxhash
  version: 0.8.3
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    libgcc: '>=14'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/xxhash-0.8.3-hec8ed23_1.conda
  hash:
    md5: 72ab4ea51529ec63ff010ae9fb62b02f
    sha256: 540cf88e742b381244cbfdd2918cd5ed7523c1b0cc2945f3bb63620095c10e50
  category: build
  optional: true
- name: zstd
  version: 1.5.7
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    libzlib: '>=1.3.2,<2.0a0'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/zstd-1.5.7-hb78ec9c_7.conda
  hash:
    md5: aa459086047c0e5e27023ab19f8cb86a
    sha256: 47d682b9f6d6ec9eb1a6e6c3e75ea6273e899e78fb7fc59f81d39745009fbc60
  category: main
  optional: false
