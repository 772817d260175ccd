# A platform whose programs the machine that builds it cannot run.
channels: [golden]
role: runtime
python: 3.12
cuda: {version: "13.0", from: pip}
tensorrt: {version: 10.13.3.9, url: ../inputs/archives/tensorrt-aarch64.tar.gz}
targets:
  arm: {platform: linux-aarch64}
