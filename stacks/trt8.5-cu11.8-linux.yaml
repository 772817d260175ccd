description: TensorRT 8.5 from its wheels, on CUDA 11.8 and cuDNN 8.6. Needs no login or registry.
tensorrt: {version: 8.5.2.2, from: pip}
cuda: {version: 11.8, from: pip}
cudnn: {version: 8.6, from: pip}
python: "3.10"
role: runtime
targets:
  linux: {platform: linux-64, base: scratch}
