# The packages of rtx1.4-cu12.9, which build engines with no GPU.
cuda: 12.9
tensorrt: {version: 1.4.0.76, flavor: rtx}
python: 3.12
role: runtime
validate:
  commands:
    - {name: where, run: 'echo "${WHERE:-here}"'}
    - [python, -c, "import tensorrt_rtx"]
