# Wheels on NVIDIA's own index, for locking where that index cannot be reached. No hash here was
# recomputed from a download.
wheels:
  - {file: "tensorrt_cu12_libs-10.13.3.9-py2.py3-none-manylinux_2_28_x86_64.whl", sha256: "bf2008eca911411aa93b852825ea992de33396451ea11713a6eb97c411d3b2e9", source: "a public provisioning script that checks this hash and a size of 3,115,257,094 bytes"}
