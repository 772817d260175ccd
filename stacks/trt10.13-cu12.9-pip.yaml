extends: trt10.13-cu12.9
description: The flagship with TensorRT from NVIDIA's wheels, and its headers from TensorRT-OSS.
tensorrt: {from: pip}
targets:
  windows: null  # TensorRT-OSS needs import libraries there, which the wheels lack.
