# TensorRT-RTX and cuDNN from wheels, and CUDA from conda packages that need no stage.
channels: [golden]
role: runtime
python: 3.12
cuda: 12.9
cudnn: {version: 9.10.2, from: pip}
tensorrt: {version: 1.4, flavor: rtx}
conda: [plain, prefixed]
