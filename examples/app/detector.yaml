description: Draws boxes around what a YOLOv5 engine finds in a picture.
extends: rtx1.4-cu12.9
pip: [numpy, pillow]
engines:
  - name: yolov5n
    model: models/yolov5n.onnx
    precision: fp16
    keep_fp32: "@decode"
    max_error: 1%
files:
  app: /app
user: app
workdir: /data
entrypoint: [python, /app/detect.py]
cmd: [--help]
targets:
  windows: null
