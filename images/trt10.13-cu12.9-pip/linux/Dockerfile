# trt10.13-cu12.9-pip, target linux (linux-64, devel)
# About: The flagship with TensorRT from NVIDIA's wheels, and its headers from TensorRT-OSS.
#
# Written by `trtstack render` from the manifest and its lock: edit the manifest, not this file.
# `trtstack context --out DIR` puts the files that it names beside a copy of it, and
# `docker build DIR` then downloads nothing but the base.

FROM nvidia/cuda:12.9.1-base-ubuntu24.04@sha256:29e5e3425e2e0f5a4e97c9fb4695ba4887cd78210a43cf94c3bcafc6ab01c5e6 AS packages
LABEL trtstack.stack="trt10.13-cu12.9-pip"

# base: ca-certificates 2026.10.18
ADD layers/base.tar /

# runtimes: _openmp_mutex 4.5, bzip2 1.0.8, ld_impl_linux-64 2.46.1, libexpat 2.8.5, libffi 3.7.0,
#   libgcc 16.2.0, libgomp 16.2.0, liblzma 5.8.3, libnsl 2.0.1, libstdcxx 16.2.0, libuuid 2.42.4,
#   libxcrypt 4.4.38, libzlib 1.3.2, ncurses 6.6, openssl 3.6.5, readline 8.3, tzdata 2026c,
#   zstd 1.5.7
ADD layers/runtimes.tar /

# cuda: cuda-cudart 12.9.79, cuda-cudart_linux-64 12.9.79, cuda-nvrtc 12.9.86, cuda-version 12.9
ADD layers/cuda.tar /

# toolchain: binutils_impl_linux-64 2.46.1, binutils_linux-64 2.46.1, c-ares 1.34.8, ccache 4.14,
#   cmake 3.31.8, conda-gcc-specs 13.4.0, cuda-cccl_linux-64 12.9.27, cuda-crt-dev_linux-64 12.9.86,
#   cuda-crt-tools 12.9.86, cuda-cudart-dev 12.9.79, cuda-cudart-dev_linux-64 12.9.79,
#   cuda-cudart-static 12.9.79, cuda-cudart-static_linux-64 12.9.79, cuda-cuobjdump 12.9.82,
#   cuda-driver-dev 12.9.79, cuda-driver-dev_linux-64 12.9.79, cuda-nvcc 12.9.86,
#   cuda-nvcc-dev_linux-64 12.9.86, cuda-nvcc-impl 12.9.86, cuda-nvcc-tools 12.9.86,
#   cuda-nvcc_linux-64 12.9.86, cuda-nvdisasm 12.9.88, cuda-nvrtc-dev 12.9.86,
#   cuda-nvvm-dev_linux-64 12.9.86, cuda-nvvm-impl 12.9.86, cuda-nvvm-tools 12.9.86,
#   cuda-profiler-api 12.9.79, gcc 13.4.0, gcc_impl_linux-64 13.4.0, gcc_linux-64 13.4.0,
#   gxx 13.4.0, gxx_impl_linux-64 13.4.0, gxx_linux-64 13.4.0, kernel-headers_linux-64 4.18.0,
#   keyutils 1.6.3, krb5 1.22.2, libcurl 8.21.0, libedit 3.1.20260512, libev 4.33,
#   libgcc-devel_linux-64 13.4.0, libhiredis 1.3.0, libnghttp2 1.68.1, libnvptxcompiler-dev 12.9.86,
#   libnvptxcompiler-dev_linux-64 12.9.86, libsanitizer 13.4.0, libssh2 1.11.1,
#   libstdcxx-devel_linux-64 13.4.0, libuv 1.52.1, make 4.4.1, ninja 1.13.2, rhash 1.4.6,
#   sysroot_linux-64 2.28, xxhash 0.8.3
ADD layers/toolchain.tar /

# tensorrt: tensorrt-cu12-libs 10.13.3.9 (wheel), tensorrt-cu12-bindings 10.13.3.9 (wheel),
#   TensorRT's headers (TensorRT-OSS at v10.13.3)
ADD layers/tensorrt.tar /

# python: libpython 3.12.15, libsqlite 3.54.1, packaging 26.3, pip 26.2.1, python 3.12.15,
#   setuptools 84.0.0, tk 8.6.13, wheel 0.48.0
ADD layers/python.tar /

# Our folders come first, so programs work with no activation step.
ENV LD_LIBRARY_PATH="/opt/trtstack/oss/lib:/opt/trtstack/tensorrt/lib:/opt/trtstack/lib:/usr/local/nvidia/lib64${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}" \
    PATH="/opt/trtstack/oss/bin:/opt/trtstack/env/bin:${PATH}" \
    CPATH="/opt/trtstack/oss/include:/opt/trtstack/tensorrt/include:/opt/trtstack/env/targets/x86_64-linux/include${CPATH:+:$CPATH}" \
    LIBRARY_PATH="/opt/trtstack/oss/lib:/opt/trtstack/tensorrt/lib:/opt/trtstack/lib:/opt/trtstack/env/targets/x86_64-linux/lib${LIBRARY_PATH:+:$LIBRARY_PATH}" \
    CMAKE_PREFIX_PATH="/opt/trtstack/tensorrt:/opt/trtstack/env${CMAKE_PREFIX_PATH:+:$CMAKE_PREFIX_PATH}" \
    HOME="/home/trtstack" \
    LANG="C.UTF-8" \
    NVIDIA_VISIBLE_DEVICES="all" \
    NVIDIA_DRIVER_CAPABILITIES="compute,utility" \
    TRTSTACK_ROOT="/opt/trtstack" \
    CONDA_PREFIX="/opt/trtstack/env" \
    TENSORRT_ROOT="/opt/trtstack/tensorrt" \
    TRT_LIB_DIR="/opt/trtstack/tensorrt/lib"

FROM packages AS compilers
USER 0

# oss: TensorRT-OSS plugins, parsers, samples,
#   from v10.13.3 (94e2b9ef6d2cce74c76cdad499cca36cc4949197)
FROM compilers AS build-1
ADD sources/oss.tar /
ARG GPU_ARCHS="80 90 120"
RUN ["bash", "/build/oss/build.sh"]

FROM packages
COPY --from=build-1 /opt/trtstack/oss /opt/trtstack/oss

# metadata: /opt/trtstack/stack.json
ADD layers/metadata.tar /

ARG GPU_ARCHS="80 90 120"
ENV GPU_ARCHS="${GPU_ARCHS}"
LABEL trtstack.stack="trt10.13-cu12.9-pip" \
      org.opencontainers.image.title="trt10.13-cu12.9-pip" \
      org.opencontainers.image.description="The flagship with TensorRT from NVIDIA's wheels, and its headers from TensorRT-OSS." \
      org.opencontainers.image.base.name="nvidia/cuda:12.9.1-base-ubuntu24.04" \
      org.opencontainers.image.base.digest="sha256:29e5e3425e2e0f5a4e97c9fb4695ba4887cd78210a43cf94c3bcafc6ab01c5e6" \
      trtstack.cmake="3.31.8" \
      trtstack.cuda="12.9" \
      trtstack.cudart="12.9.79" \
      trtstack.gcc="13.4.0" \
      trtstack.python="3.12.15" \
      trtstack.tensorrt="10.13.3.9"
