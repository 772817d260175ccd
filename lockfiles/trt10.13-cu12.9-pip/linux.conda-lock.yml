# Written by `trtstack lock`. Change the manifest and lock again; do not edit.
version: 1
metadata:
  content_hash:
    linux-64: 2b44d5ccdca25986483628df4148147d30c955ee894032b02227b9f75e7c8ee3
  channels:
  - url: conda-forge
    used_env_vars: []
  platforms:
  - linux-64
  sources:
  - trt10.13-cu12.9-pip.yaml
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
  category: main
  optional: false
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
  category: main
  optional: false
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
  category: main
  optional: false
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
  category: main
  optional: false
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
  category: main
  optional: false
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
  category: main
  optional: false
- name: cuda-cccl_linux-64
  version: 12.9.27
  manager: conda
  platform: linux-64
  dependencies:
    cuda-version: '>=12.9,<12.10.0a0'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/noarch/cuda-cccl_linux-64-12.9.27-ha770c72_0.conda
  hash:
    md5: 87ff6381e33b76e5b9b179a2cdd005ec
    sha256: 2ee3b9564ca326226e5cda41d11b251482df8e7c757e333d28ec75213c75d126
  category: main
  optional: false
- name: cuda-crt-dev_linux-64
  version: 12.9.86
  manager: conda
  platform: linux-64
  dependencies:
    cuda-version: '>=12.9,<12.10.0a0'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/noarch/cuda-crt-dev_linux-64-12.9.86-ha770c72_2.conda
  hash:
    md5: 79d280de61e18010df5997daea4743df
    sha256: e6257534c4b4b6b8a1192f84191c34906ab9968c92680fa09f639e7846a87304
  category: main
  optional: false
- name: cuda-crt-tools
  version: 12.9.86
  manager: conda
  platform: linux-64
  dependencies:
    cuda-version: '>=12.9,<12.10.0a0'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/cuda-crt-tools-12.9.86-ha770c72_2.conda
  hash:
    md5: 503a94e20d2690d534d676a764a1852c
    sha256: 2da9964591af14ba11b2379bed01d56e7185260ee0998d1a939add7fb752db45
  category: main
  optional: false
- name: cuda-cudart
  version: 12.9.79
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    cuda-cudart_linux-64: 12.9.79
    cuda-version: '>=12.9,<12.10.0a0'
    libgcc: '>=13'
    libstdcxx: '>=13'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/cuda-cudart-12.9.79-h5888daf_0.conda
  hash:
    md5: cb15315d19b58bd9cd424084e58ad081
    sha256: 57d1294ecfaf9dc8cdb5fc4be3e63ebc7614538bddb5de53cfd9b1b7de43aed5
  category: main
  optional: false
- name: cuda-cudart-dev
  version: 12.9.79
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    cuda-cudart: 12.9.79
    cuda-cudart-dev_linux-64: 12.9.79
    cuda-cudart-static: 12.9.79
    cuda-version: '>=12.9,<12.10.0a0'
    libgcc: '>=13'
    libstdcxx: '>=13'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/cuda-cudart-dev-12.9.79-h5888daf_0.conda
  hash:
    md5: ba38a7c3b4c14625de45784b773f0c71
    sha256: 04d8235cb3cb3510c0492c3515a9d1a6053b50ef39be42b60cafb05044b5f4c6
  category: main
  optional: false
- name: cuda-cudart-dev_linux-64
  version: 12.9.79
  manager: conda
  platform: linux-64
  dependencies:
    cuda-cccl_linux-64: ''
    cuda-cudart-static_linux-64: ''
    cuda-cudart_linux-64: ''
    cuda-version: '>=12.9,<12.10.0a0'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/noarch/cuda-cudart-dev_linux-64-12.9.79-h3f2d84a_0.conda
  hash:
    md5: 86e40eb67d83f1a58bdafdd44e5a77c6
    sha256: ffe86ed0144315b276f18020d836c8ef05bf971054cf7c3eb167af92494080d5
  category: main
  optional: false
- name: cuda-cudart-static
  version: 12.9.79
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    cuda-cudart-static_linux-64: 12.9.79
    cuda-version: '>=12.9,<12.10.0a0'
    libgcc: '>=13'
    libstdcxx: '>=13'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/cuda-cudart-static-12.9.79-h5888daf_0.conda
  hash:
    md5: d3c4ac48f4967f09dd910d9c15d40c81
    sha256: 6261e1d9af80e1ec308e3e5e2ff825d189ef922d24093beaf6efca12e67ce060
  category: main
  optional: false
- name: cuda-cudart-static_linux-64
  version: 12.9.79
  manager: conda
  platform: linux-64
  dependencies:
    cuda-version: '>=12.9,<12.10.0a0'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/noarch/cuda-cudart-static_linux-64-12.9.79-h3f2d84a_0.conda
  hash:
    md5: b87bf315d81218dd63eb46cc1eaef775
    sha256: d435f8a19b59b52ce460ee3a6bfd877288a0d1d645119a6ba60f1c3627dc5032
  category: main
  optional: false
- name: cuda-cudart_linux-64
  version: 12.9.79
  manager: conda
  platform: linux-64
  dependencies:
    cuda-version: '>=12.9,<12.10.0a0'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/noarch/cuda-cudart_linux-64-12.9.79-h3f2d84a_0.conda
  hash:
    md5: 64508631775fbbf9eca83c84b1df0cae
    sha256: 6cde0ace2b995b49d0db2eefb7bc30bf00ffc06bb98ef7113632dec8f8907475
  category: main
  optional: false
- name: cuda-cuobjdump
  version: 12.9.82
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    cuda-nvdisasm: ''
    cuda-version: '>=12.9,<12.10.0a0'
    libgcc: '>=14'
    libstdcxx: '>=14'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/cuda-cuobjdump-12.9.82-hffce074_1.conda
  hash:
    md5: 55a83761db33f82d92d7d7a4a61662e5
    sha256: 113c354cb176eee131cc193507214a471bef73e000f5a143f7367c0e48d92959
  category: main
  optional: false
- name: cuda-driver-dev
  version: 12.9.79
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    cuda-driver-dev_linux-64: ''
    cuda-version: '>=12.9,<12.10.0a0'
    libgcc: '>=13'
    libstdcxx: '>=13'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/cuda-driver-dev-12.9.79-h5888daf_0.conda
  hash:
    md5: 5ad47d2005474ac032502e61cc5ae034
    sha256: 1aed57d1c2473f989c06a1aee16c7b017875ddf0dc58149192aee47632aab6d4
  category: main
  optional: false
- name: cuda-driver-dev_linux-64
  version: 12.9.79
  manager: conda
  platform: linux-64
  dependencies:
    cuda-version: '>=12.9,<12.10.0a0'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/noarch/cuda-driver-dev_linux-64-12.9.79-h3f2d84a_0.conda
  hash:
    md5: d411828daa36ac84eab210ba3bbe5a64
    sha256: a15574d966e73135a79d5e6570c87e13accdb44bd432449b5deea71644ad442c
  category: main
  optional: false
- name: cuda-nvcc
  version: 12.9.86
  manager: conda
  platform: linux-64
  dependencies:
    cuda-nvcc_linux-64: 12.9.86.*
    gcc_linux-64: ''
    gxx_linux-64: ''
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/cuda-nvcc-12.9.86-hcdd1206_6.conda
  hash:
    md5: 02289b10ac97bac35ad1add086c5072a
    sha256: f7c5de6b1f0f463f73c78cc73439027cdd5cb94fb4ce099116969812973cabcb
  category: main
  optional: false
- name: cuda-nvcc-dev_linux-64
  version: 12.9.86
  manager: conda
  platform: linux-64
  dependencies:
    cuda-crt-dev_linux-64: 12.9.86
    cuda-nvvm-dev_linux-64: 12.9.86
    cuda-version: '>=12.9,<12.10.0a0'
    libgcc: '>=6'
    libnvptxcompiler-dev_linux-64: 12.9.86
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/noarch/cuda-nvcc-dev_linux-64-12.9.86-he91c749_2.conda
  hash:
    md5: 19d4e090217f0ea89d30bedb7461c048
    sha256: a1672a34439a72869de9e011e935d41b62fc8dfb1a2700e85ed8a7a129b79981
  category: main
  optional: false
- name: cuda-nvcc-impl
  version: 12.9.86
  manager: conda
  platform: linux-64
  dependencies:
    cuda-cudart: '>=12.9.79,<13.0a0'
    cuda-cudart-dev: ''
    cuda-nvcc-dev_linux-64: 12.9.86
    cuda-nvcc-tools: 12.9.86
    cuda-nvvm-impl: 12.9.86
    cuda-version: '>=12.9,<12.10.0a0'
    libnvptxcompiler-dev: 12.9.86
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/cuda-nvcc-impl-12.9.86-h85509e4_2.conda
  hash:
    md5: 67458d2685e7503933efa550f3ee40f3
    sha256: 961cf20d411b7685cd744e6c6ed35efea547d095c62151d6f3053d9931bb994d
  category: main
  optional: false
- name: cuda-nvcc-tools
  version: 12.9.86
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    cuda-crt-tools: 12.9.86
    cuda-nvvm-tools: 12.9.86
    cuda-version: '>=12.9,<12.10.0a0'
    libgcc: '>=12'
    libstdcxx: '>=12'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/cuda-nvcc-tools-12.9.86-he02047a_2.conda
  hash:
    md5: dc256c9864c2e8e9c817fbca1c84a4bc
    sha256: 0e849be7b5e4832ca218ec2c48a9ba3a15a984f629e2e54f38a53f4f57220341
  category: main
  optional: false
- name: cuda-nvcc_linux-64
  version: 12.9.86
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    cuda-cudart-dev_linux-64: 12.9.*
    cuda-driver-dev_linux-64: 12.9.*
    cuda-nvcc-dev_linux-64: 12.9.86.*
    cuda-nvcc-impl: 12.9.86.*
    cuda-nvcc-tools: 12.9.86.*
    sysroot_linux-64: '>=2.17,<3.0a0'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/cuda-nvcc_linux-64-12.9.86-he0b4e1d_6.conda
  hash:
    md5: 359d05bc3ec5d3a467eb558e3844aea2
    sha256: c506221dafb7cfd081f7d12d01d8e8ab9b29adfcc7d69d61fedd3232174e4016
  category: main
  optional: false
- name: cuda-nvdisasm
  version: 12.9.88
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    cuda-version: '>=12.9,<12.10.0a0'
    libgcc: '>=14'
    libstdcxx: '>=14'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/cuda-nvdisasm-12.9.88-hffce074_1.conda
  hash:
    md5: 5e7845d208a5067cb1461a429ff887e0
    sha256: 6851de88381f2ea0cbc5d18a91ae8a8ff6e682c6ee58c03c922902a0c25eb1a7
  category: main
  optional: false
- name: cuda-nvrtc
  version: 12.9.86
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    cuda-version: '>=12.9,<12.10.0a0'
    libgcc: '>=14'
    libstdcxx: '>=14'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/cuda-nvrtc-12.9.86-hecca717_1.conda
  hash:
    md5: 53f0062e2243b26e43ddac0b5267c6a3
    sha256: 68f81268c25befa9b70dc49af469ab0eb131960e3700b9a4edb46a32da343a28
  category: main
  optional: false
- name: cuda-nvrtc-dev
  version: 12.9.86
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    cuda-nvrtc: 12.9.86
    cuda-version: '>=12.9,<12.10.0a0'
    libgcc: '>=14'
    libstdcxx: '>=14'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/cuda-nvrtc-dev-12.9.86-hecca717_1.conda
  hash:
    md5: 0d28090f4e63410e20397c7975612837
    sha256: ae620051c16eabf7720a47c5115634d64f7703d32124555ad0afccfd4b8d7cf4
  category: main
  optional: false
- name: cuda-nvvm-dev_linux-64
  version: 12.9.86
  manager: conda
  platform: linux-64
  dependencies:
    cuda-version: '>=12.9,<12.10.0a0'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/noarch/cuda-nvvm-dev_linux-64-12.9.86-ha770c72_2.conda
  hash:
    md5: 7b386291414c7eea113d25ac28a33772
    sha256: 522722dcaffd133e0c7500c69dc70e21ac34d6762dcbaabfe847439f944028f0
  category: main
  optional: false
- name: cuda-nvvm-impl
  version: 12.9.86
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    cuda-version: '>=12.9,<12.10.0a0'
    libgcc: '>=12'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/cuda-nvvm-impl-12.9.86-h4bc722e_2.conda
  hash:
    md5: 82125dd3c0c4aa009faa00e2829b93d8
    sha256: f4d34556174e4faa9d374ba2244707082870e1bbc1bb441ad3d9d2cea37da6af
  category: main
  optional: false
- name: cuda-nvvm-tools
  version: 12.9.86
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    cuda-version: '>=12.9,<12.10.0a0'
    libgcc: '>=12'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/cuda-nvvm-tools-12.9.86-h4bc722e_2.conda
  hash:
    md5: f9af26e4079adcd72688a8e8dbecb229
    sha256: 45f5e881ed0d973132a5475a0b5c066db6e748ef3a831a14dba8374b252e0067
  category: main
  optional: false
- name: cuda-profiler-api
  version: 12.9.79
  manager: conda
  platform: linux-64
  dependencies:
    cuda-cudart-dev: ''
    cuda-version: '>=12.9,<12.10.0a0'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/cuda-profiler-api-12.9.79-h7938cbb_1.conda
  hash:
    md5: 90d09865fb37d11d510444e34ebe6a09
    sha256: 4f679dfbf2bf2d17abb507f31b0176c0e3572337b5005b9e36179948a53988ac
  category: main
  optional: false
- name: cuda-version
  version: '12.9'
  manager: conda
  platform: linux-64
  dependencies: {}
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/noarch/cuda-version-12.9-h4f385c5_3.conda
  hash:
    md5: b6d5d7f1c171cbd228ea06b556cfa859
    sha256: 5f5f428031933f117ff9f7fcc650e6ea1b3fef5936cf84aa24af79167513b656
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
  category: main
  optional: false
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
  category: main
  optional: false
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
  category: main
  optional: false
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
  category: main
  optional: false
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
  category: main
  optional: false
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
  category: main
  optional: false
- name: kernel-headers_linux-64
  version: 4.18.0
  manager: conda
  platform: linux-64
  dependencies: {}
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/noarch/kernel-headers_linux-64-4.18.0-he073ed8_9.conda
  hash:
    md5: 86d9cba083cd041bfbf242a01a7a1999
    sha256: 41557eeadf641de6aeae49486cef30d02a6912d8da98585d687894afd65b356a
  category: main
  optional: false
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
  category: main
  optional: false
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
  category: main
  optional: false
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
  category: main
  optional: false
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
  category: main
  optional: false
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
  category: main
  optional: false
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
  category: main
  optional: false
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
  category: main
  optional: false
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
  category: main
  optional: false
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
- name: libnvptxcompiler-dev
  version: 12.9.86
  manager: conda
  platform: linux-64
  dependencies:
    cuda-version: '>=12.9,<12.10.0a0'
    libnvptxcompiler-dev_linux-64: 12.9.86
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/libnvptxcompiler-dev-12.9.86-ha770c72_2.conda
  hash:
    md5: 3fd926c321c6dbf386aa14bd8b125bfb
    sha256: 1e7a7b34f8639a5feb75ba864127059e4d83edfe1a516547f0dbb9941e7b8f8b
  category: main
  optional: false
- name: libnvptxcompiler-dev_linux-64
  version: 12.9.86
  manager: conda
  platform: linux-64
  dependencies:
    cuda-version: '>=12.9,<12.10.0a0'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/noarch/libnvptxcompiler-dev_linux-64-12.9.86-ha770c72_2.conda
  hash:
    md5: a66a909acf08924aced622903832a937
    sha256: 17952c32eac197a59c119fdf3fb6f08c6a29c225a80bae141ac904ad212b87dd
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
  category: main
  optional: false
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
  category: main
  optional: false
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
  category: main
  optional: false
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
  category: main
  optional: false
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
  category: main
  optional: false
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
  category: main
  optional: false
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
  category: main
  optional: false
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
  version: '2.28'
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.28'
    kernel-headers_linux-64: 4.18.0
    tzdata: ''
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/noarch/sysroot_linux-64-2.28-h4ee821c_9.conda
  hash:
    md5: 13dc3adbc692664cd3beabd216434749
    sha256: c47299fe37aebb0fcf674b3be588e67e4afb86225be4b0d452c7eb75c086b851
  category: main
  optional: false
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
  category: main
  optional: false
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
