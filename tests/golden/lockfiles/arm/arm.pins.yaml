# Written by `trtstack lock`. Change the manifest and lock again; do not edit.
format: 1
platform: linux-aarch64
versions:
  python: 3.12.1
  cuda: '13.0'
  cudart: 13.0.48
  tensorrt: 10.13.3.9
wheels:
- name: nvidia-cuda-runtime
  version: 13.0.48
  file: nvidia_cuda_runtime-13.0.48-py3-none-manylinux_2_28_aarch64.whl
  sha256: 2a53b226cd563ed25d50b8751f697ed45aaac398da3655ec1f31307522059750
archives:
- name: tensorrt
  kind: tensorrt
  file: tensorrt-aarch64.tar.gz
  url: inputs/archives/tensorrt-aarch64.tar.gz
  sha256: 0d05e6f9784a5b7051250819c60fbf504897ffcdc89eeca9e64ddf0bbea96625
  version: 10.13.3.9
asked:
  platform: linux-aarch64
  base: scratch
  role: runtime
  python: '3.12'
  cuda: 13.0 from pip
  tensorrt: 10.13.3.9 file tensorrt-aarch64.tar.gz
  channels:
  - golden
derivation:
  providers:
    cuda: pip
  conda:
  - platform: linux-aarch64
    channels:
    - golden
    specs:
    - libgcc
    - libstdcxx
    - python=3.12
    - pip
    - bash
    - coreutils
    - ca-certificates
    build_specs:
    - sysroot_linux-aarch64=2.34
    glibc: '2.34'
    cuda: '13.0'
  wheels_key: 59d02838f5af54cff6ec2b151d889c110735e60845887a68bacee04f76fe06a1
