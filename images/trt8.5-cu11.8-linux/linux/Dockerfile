# trt8.5-cu11.8-linux, target linux (linux-64, runtime)
# About: TensorRT 8.5 from its wheels, on CUDA 11.8 and cuDNN 8.6. Needs no login or registry.
#
# Written by `trtstack render` from the manifest and its lock: edit the manifest, not this file.
# `trtstack context --out DIR` puts the files that it names beside a copy of it, and
# `docker build DIR` then downloads nothing but the base.

FROM scratch AS packages
LABEL trtstack.stack="trt8.5-cu11.8-linux"

# base: glibc 2.34, bash 5.2.37, ca-certificates 2026.10.18, coreutils 9.11
ADD layers/base.tar /

# runtimes: _openmp_mutex 4.5, bzip2 1.0.8, ld_impl_linux-64 2.46.1, libexpat 2.8.5, libffi 3.7.0,
#   libgcc 16.2.0, libgomp 16.2.0, liblzma 5.8.3, libnsl 2.0.1, libstdcxx 16.2.0, libuuid 2.42.4,
#   libxcrypt 4.4.38, libzlib 1.3.2, ncurses 6.6, openssl 3.6.5, readline 8.3, tzdata 2026c,
#   zstd 1.5.7
ADD layers/runtimes.tar /

# cuda: nvidia-cublas-cu11 11.11.3.6 (wheel), nvidia-cuda-nvrtc-cu11 11.8.89 (wheel),
#   nvidia-cuda-runtime-cu11 11.8.89 (wheel)
ADD layers/cuda.tar /

# cudnn: nvidia-cudnn-cu11 8.6.0.163 (wheel)
ADD layers/cudnn.tar /

# tensorrt: tensorrt 8.5.2.2 (wheel)
ADD layers/tensorrt.tar /

# python: libsqlite 3.54.1, packaging 26.3, pip 26.2.1, python 3.10.22, setuptools 84.0.0,
#   tk 8.6.13, wheel 0.48.0
ADD layers/python.tar /

# Our folders come first, so programs work with no activation step.
ENV LD_LIBRARY_PATH="/opt/trtstack/tensorrt/lib:/opt/trtstack/lib:/usr/local/nvidia/lib64${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}" \
    PATH="/opt/trtstack/env/bin:${PATH}" \
    HOME="/home/trtstack" \
    LANG="C.UTF-8" \
    NVIDIA_VISIBLE_DEVICES="all" \
    NVIDIA_DRIVER_CAPABILITIES="compute,utility" \
    TRTSTACK_ROOT="/opt/trtstack" \
    CONDA_PREFIX="/opt/trtstack/env" \
    TENSORRT_ROOT="/opt/trtstack/tensorrt" \
    TRT_LIB_DIR="/opt/trtstack/tensorrt/lib"

# metadata: /opt/trtstack/stack.json
ADD layers/metadata.tar /

LABEL trtstack.stack="trt8.5-cu11.8-linux" \
      org.opencontainers.image.title="trt8.5-cu11.8-linux" \
      org.opencontainers.image.description="TensorRT 8.5 from its wheels, on CUDA 11.8 and cuDNN 8.6. Needs no login or registry." \
      trtstack.cuda="11.8" \
      trtstack.cudart="11.8.89" \
      trtstack.cudnn="8.6.0.163" \
      trtstack.python="3.10.22" \
      trtstack.tensorrt="8.5.2.2"
CMD ["/bin/bash"]
