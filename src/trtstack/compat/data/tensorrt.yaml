# TensorRT and TensorRT-RTX. SMs are integers (75 is compute capability 7.5); pairs are inclusive.
# A row with no `source` is unconfirmed, and yields warnings only.
sources:
  - &wheels "the file names of NVIDIA's tensorrt, tensorrt-bindings and tensorrt-cu12-bindings wheels"
  - &rtx_wheels "the file names of NVIDIA's tensorrt-rtx-cu12 and tensorrt-rtx-cu13 wheels"
  - &old_wheels "https://developer.download.nvidia.com/compute/redist/nvidia-tensorrt"
  - &operators "onnx/onnx-tensorrt docs/operators.md, at each release's branch"
  - &nix "NixOS/nixpkgs pkgs/development/cuda-modules/packages/tensorrt.nix @96357941ecaf"
  - &notes852 "https://docs.nvidia.com/deeplearning/tensorrt/archives/tensorrt-852/release-notes/tensorrt-8.html"
  - &notes1080 "https://docs.nvidia.com/deeplearning/tensorrt/latest/getting-started/release-notes-10/10.8.0.html"
  - &notes10141 "https://docs.nvidia.com/deeplearning/tensorrt/latest/getting-started/release-notes-10/10.14.1.html"
  - &notes1130 "https://docs.nvidia.com/deeplearning/tensorrt/latest/getting-started/release-notes-11/11.3.0.html"
  - &rtx14 "https://docs.nvidia.com/deeplearning/tensorrt-rtx/1.4/installing-tensorrt-rtx/prerequisites.html"

# cuda_builds: the CUDA labels of the archives. cuda_listed: the newest minor that NVIDIA lists for
# each major, where that is not the label. cudnn: the version that the libraries link to.
# wheels_only: NVIDIA's archive of it is not known.
releases:
  - {version: "7.0.0.11", cuda_builds: ["10.0", "10.2"], cuda_listed: ["10.0", "10.2"], cudnn: "7.6", oss_tag: "v7.0.0", source: "NVIDIA/TensorRT README.md @v7.0.0"}
  - {version: "7.1.3.4", cuda_builds: ["10.2", "11.0"], cudnn: "8.0", source: "the names of NVIDIA's 7.1.3.4 archives, as public build scripts quote them"}
  - {version: "7.2.3.4", cuda_builds: ["10.2", "11.0", "11.1"], cuda_listed: ["10.2", "11.2"], cudnn: "8.1", oss_tag: "21.05", source: "NVIDIA/TensorRT README.md @21.05"}
  - {version: "8.0.1.6", cuda_builds: ["10.2", "11.3"], cuda_listed: ["10.2", "11.3"], cudnn: "8.2", oss_tag: "8.0.1", source: "NVIDIA/TensorRT README.md @8.0.1"}
  - {version: "8.0.3.4", cuda_builds: ["10.2", "11.3"], cuda_listed: ["10.2", "11.3"], cudnn: "8.2", source: "NixOS/nixpkgs pkgs/development/cuda-modules/tensorrt/releases.nix @07320dad4b16"}
  - {version: "8.2.1.8", cuda_builds: ["10.2", "11.4"], cuda_listed: ["10.2", "11.4"], cudnn: "8.2", oss_tag: "8.2.1", source: "NVIDIA/TensorRT README.md @8.2.1"}
  - {version: "8.2.5.1", cuda_builds: ["10.2", "11.4"], cuda_listed: ["10.2", "11.5"], cudnn: "8.2", source: "NixOS/nixpkgs pkgs/development/cuda-modules/tensorrt/releases.nix @07320dad4b16"}
  - {version: "8.4.1.5", cuda_builds: ["10.2", "11.6"], cuda_listed: ["10.2", "11.6"], cudnn: "8.4", oss_tag: "8.4.1", source: "NVIDIA/TensorRT README.md @8.4.1"}
  - {version: "8.4.3.1", cuda_builds: ["10.2", "11.6"], cuda_listed: ["10.2", "11.7"], cudnn: "8.4", oss_tag: "8.4.3", source: "NixOS/nixpkgs pkgs/development/cuda-modules/tensorrt/releases.nix @07320dad4b16"}
  - {version: "8.5.1.7", cuda_builds: ["10.2", "11.8"], cuda_listed: ["10.2", "11.8"], cudnn: "8.6", oss_tag: "8.5.1", source: "https://docs.nvidia.com/deeplearning/tensorrt/archives/tensorrt-853/support-matrix/index.html"}
  - {version: "8.5.2.2", cuda_builds: ["10.2", "11.8"], cuda_listed: ["10.2", "11.8"], cudnn: "8.6", oss_tag: "8.5.2", source: "https://docs.nvidia.com/deeplearning/tensorrt/archives/tensorrt-853/support-matrix/index.html"}
  - {version: "8.5.3.1", cuda_builds: ["10.2", "11.8"], cuda_listed: ["10.2", "11.8"], cudnn: "8.6", oss_tag: "8.5.3", source: "https://docs.nvidia.com/deeplearning/tensorrt/archives/tensorrt-853/support-matrix/index.html"}
  - {version: "8.6.0", wheels_only: true, cuda_builds: ["12.0"], cuda_listed: ["12.1"], cudnn: "8.9", source: "NVIDIA's tensorrt 8.6.0 wheel, which links to CUDA 12's cuBLAS and to cuDNN 8"}
  - {version: "8.6.1.6", cuda_builds: ["11.8", "12.0"], cuda_listed: ["11.8", "12.1"], cudnn: "8.9", oss_tag: "v8.6.1", source: "NixOS/nixpkgs pkgs/development/cuda-modules/tensorrt/releases.nix @07320dad4b16"}
  - {version: "10.0.1.6", cuda_builds: ["11.8", "12.4"], oss_tag: "v10.0.1", source: "NVIDIA/TensorRT README.md @v10.0.1"}
  - {version: "10.1.0.27", cuda_builds: ["11.8", "12.4"], oss_tag: "v10.1.0", source: "NVIDIA/TensorRT README.md @v10.1.0"}
  - {version: "10.2.0.19", cuda_builds: ["11.8", "12.5"], oss_tag: "v10.2.0", source: "NVIDIA/TensorRT README.md @v10.2.0"}
  - {version: "10.3.0.26", cuda_builds: ["11.8", "12.5"], oss_tag: "v10.3.0", source: "NVIDIA/TensorRT README.md @v10.3.0"}
  - {version: "10.4.0.26", cuda_builds: ["11.8", "12.6"], oss_tag: "v10.4.0", source: "NVIDIA/TensorRT README.md @v10.4.0"}
  - {version: "10.5.0.18", cuda_builds: ["11.8", "12.6"], oss_tag: "v10.5.0", source: "NVIDIA/TensorRT README.md @v10.5.0"}
  - {version: "10.6.0.26", cuda_builds: ["11.8", "12.6"], oss_tag: "v10.6.0", source: "NVIDIA/TensorRT README.md @v10.6.0"}
  - {version: "10.7.0.23", cuda_builds: ["11.8", "12.6"], oss_tag: "v10.7.0", source: "NVIDIA/TensorRT README.md @v10.7.0"}
  - {version: "10.8.0.43", cuda_builds: ["11.8", "12.8"], oss_tag: "v10.8.0", source: "NVIDIA/TensorRT README.md @v10.8.0"}
  - {version: "10.9.0.34", cuda_builds: ["11.8", "12.8"], oss_tag: "v10.9.0", source: "NVIDIA/TensorRT README.md @v10.9.0"}
  - {version: "10.10.0.31", cuda_builds: ["11.8", "12.9"], oss_tag: "v10.10.0", source: "NVIDIA/TensorRT README.md @v10.10.0"}
  - {version: "10.11.0.33", cuda_builds: ["11.8", "12.9"], oss_tag: "v10.11", source: "NVIDIA/TensorRT README.md @v10.11"}
  - {version: "10.12.0.36", cuda_builds: ["11.8", "12.9"], oss_tag: "v10.12.0", source: "NVIDIA/TensorRT README.md @v10.12.0"}
  - {version: "10.13.0.35", cuda_builds: ["11.8", "12.9"], oss_tag: "v10.13.0", source: "NVIDIA/TensorRT README.md @v10.13.0"}
  - {version: "10.13.2.6", cuda_builds: ["12.9", "13.0"], oss_tag: "v10.13.2", source: "NVIDIA/TensorRT README.md @v10.13.2"}
  - {version: "10.13.3.9", cuda_builds: ["12.9", "13.0"], oss_tag: "v10.13.3", source: "NVIDIA/TensorRT README.md @v10.13.3"}
  - {version: "10.14.1.48", cuda_builds: ["12.9", "13.0"], oss_tag: "v10.14", source: "NVIDIA/TensorRT README.md @v10.14"}
  - {version: "10.15.1.29", cuda_builds: ["12.9", "13.1"], oss_tag: "v10.15", source: "NVIDIA/TensorRT README.md @v10.15"}
  - {version: "10.16.0.72", cuda_builds: ["12.9", "13.2"], oss_tag: "v10.16", source: "NVIDIA/TensorRT README.md @v10.16"}
  - {version: "10.16.1.11", cuda_builds: ["12.9", "13.2"], source: "NixOS/nixpkgs pkgs/development/cuda-modules/_cuda/manifests/tensorrt/redistrib_10.16.1.json @0072560833ce"}
  - {version: "11.0.0.114", cuda_builds: ["12.9", "13.2"], oss_tag: "v11.0", source: "NVIDIA/TensorRT README.md @v11.0"}
  - {version: "11.1.0.106", cuda_builds: ["12.9", "13.3"], oss_tag: "v11.1", source: "NVIDIA/TensorRT README.md @v11.1"}
  - {version: "11.2.1.2", cuda_builds: ["12.9", "13.3"], source: "https://docs.nvidia.com/deeplearning/tensorrt/11.2.1/installing-tensorrt/prerequisites.html"}
  - {version: "11.3.0.99", cuda_builds: ["12.9", "13.4"], source: "NixOS/nixpkgs pkgs/development/cuda-modules/_cuda/manifests/tensorrt/redistrib_11.3.0.json @f5898b2e4067"}
  - {version: "11.4.0.106", cuda_builds: ["12.9", "13.4"], source: "NixOS/nixpkgs pkgs/development/cuda-modules/_cuda/manifests/tensorrt/redistrib_11.4.0.json @98e8f695ba77"}
  - {version: "11.4.1.31", cuda_builds: ["13.4"], source: "NixOS/nixpkgs pkgs/development/cuda-modules/_cuda/manifests/tensorrt/redistrib_11.4.1.json @125c8d907299"}
  - {version: "11.5.0.63", cuda_builds: ["12.9", "13.5"], source: "NixOS/nixpkgs pkgs/development/cuda-modules/_cuda/manifests/tensorrt/redistrib_11.5.0.json @96357941ecaf"}
  - {flavor: rtx, version: "1.4.0.76", cuda_builds: ["12.9", "13"], source: *rtx_wheels}
  - {flavor: rtx, version: "1.5.0.114", cuda_builds: ["12.9", "13"], source: *rtx_wheels}
  - {flavor: rtx, version: "1.6.1.120", cuda_builds: ["12.9", "13"], source: *rtx_wheels}
  - {flavor: rtx, version: "1.7.1.116", cuda_builds: ["12.9", "13"], source: *rtx_wheels}

# In the tables below, a row holds from its version up to the next row's.

# Whether its download takes an NVIDIA login.
login:
  - {from: "7.0", value: true}
  - {from: "9.0", value: false}

# The oldest and newest SM.
sm:
  - {from: "7.0", value: [30, 75], source: "https://github.com/NVIDIA/TensorRT/issues/2332"}
  - {from: "7.1", value: [30, 80]}
  - {from: "7.2", value: [30, 86], source: "https://github.com/NVIDIA/TensorRT/issues/982 and /3225"}
  - {from: "8.0", value: [30, 87], source: "https://github.com/NVIDIA/TensorRT/issues/2389 and /2727"}
  - {from: "8.5", value: [30, 90], source: *notes852}
  - {from: "8.6", value: [60, 90], source: "https://github.com/NVIDIA/TensorRT/issues/3589"}
  - {from: "10.0", value: [70, 90], source: *nix}
  - {from: "10.5", value: [75, 90], source: "https://docs.nvidia.com/deeplearning/tensorrt/latest/getting-started/release-notes-10/10.5.0.html"}
  - {from: "10.8", value: [75, 120], source: *notes1080}
  - {from: "10.14", value: [75, 121], source: *notes10141}
# SMs inside that range that fail.
sm_refused:
  - {from: "10.0", value: [72], source: *nix}
# SMs inside that range that NVIDIA does not list.
sm_unlisted:
  - {from: "10.8", value: [103, 107], source: *notes10141}
  - {from: "10.14", value: [107], source: *notes1130}
  - {from: "11.3", value: [], source: *notes1130}

# The oldest and newest Python with bindings.
python:
  - {from: "7.0", value: ["3.4", "3.7"], source: "the python folder of NVIDIA's 7.0.0.11 archive, in three public listings"}
  - {from: "7.1", value: ["3.4", "3.7"]}
  - {from: "7.2.2", value: ["3.4", "3.8"], source: *old_wheels}
  - {from: "8.0", value: ["3.5", "3.9"], source: *old_wheels}
  - {from: "8.2", value: ["3.6", "3.9"]}
  - {from: "8.2.5", value: ["3.6", "3.10"]}
  - {from: "8.4", value: ["3.6", "3.10"], source: "NVIDIA's 8.4.1.5 has a wheel for Python 3.10, and its 8.5 wheels end there"}
  - {from: "8.5", value: ["3.6", "3.10"], source: *wheels}
  - {from: "8.6.1", value: ["3.6", "3.11"], source: *wheels}
  - {from: "10.0", value: ["3.8", "3.12"], source: *wheels}
  - {from: "10.9", value: ["3.8", "3.13"], source: *wheels}
  - {from: "11.1", value: ["3.8", "3.14"], source: *wheels}
# Where `from: pip` finds it. `whole` is a project whose wheels have the libraries and the bindings.
# `split` starts the names of two: `-bindings`, and `-libs`, which only NVIDIA's index has.
# `cuda` lists the CUDA majors that they link to, and `platforms` is all where it is left out.
wheels:
  - {from: "7.0", value: null, source: *wheels}
  - {from: "8.4.1", value: {whole: nvidia-tensorrt, cuda: [11], platforms: [linux-64]}, source: *wheels}
  - {from: "8.4.2", value: null, source: *wheels}
  - {from: "8.5", value: {whole: tensorrt, cuda: [11], platforms: [linux-64]}, source: *wheels}
  - {from: "8.6", value: {whole: tensorrt, cuda: [12], platforms: [linux-64]}, source: *wheels}
  - {from: "8.6.1", value: {split: tensorrt, cuda: [12], platforms: [linux-64]}, source: *wheels}
  - {from: "8.6.2", value: null, source: *wheels}
  - {from: "10.0", value: {split: "tensorrt-cu{cuda}", cuda: [12, 11]}, source: *wheels}
  - {from: "10.13.2", value: {split: "tensorrt-cu{cuda}", cuda: [12, 13]}, source: *wheels}
# The platforms that have wheels for fewer CUDA majors than that.
wheels_cuda:
  - {from: "10.0", value: {linux-aarch64: []}, source: *wheels}
  - {from: "10.5", value: {linux-aarch64: [12]}, source: *wheels}
  - {from: "10.13.2", value: {linux-aarch64: [13], win-64: [12]}, source: *wheels}
  - {from: "10.13.3", value: {linux-aarch64: [13]}, source: *wheels}
# The newest release whose wheels were seen. Advice and `import` stop there unless asked.
newest_wheels: "11.4.0.106"
windows_bindings:
  - {from: "7.0", value: false, source: "https://docs.nvidia.com/deeplearning/tensorrt/archives/tensorrt-803/support-matrix/index.html"}
  - {from: "8.2", value: true, source: "NVIDIA/TensorRT CHANGELOG.md @8.5.3"}
jetson:
  - {from: "11.2", value: false, source: "https://docs.nvidia.com/deeplearning/tensorrt/11.2.1/installing-tensorrt/install-container.html"}
  - {from: "11.3", value: false, source: "https://docs.nvidia.com/deeplearning/tensorrt/11.3.0/api/migration/tensorrt-10x-to-11x-jetson.html"}
  - {from: "11.4.1", value: true, source: &needs1150 "https://docs.nvidia.com/deeplearning/tensorrt/11.5.0/installing-tensorrt/prerequisites.html"}
  - {from: "11.5", value: false, source: *needs1150}

# Whether a build also serves the later minors of its CUDA major.
later_minors:
  - {from: "7.0", value: false}
  - {from: "8.0", value: true, source: "https://docs.nvidia.com/deeplearning/tensorrt/pdf/TensorRT-Support-Matrix-Guide.pdf"}
glibc:
  - {from: "8.6", value: "2.17", source: "https://docs.nvidia.com/deeplearning/tensorrt/latest/getting-started/release-notes-10/10.0.1.html"}
  - {from: "10.8", value: "2.28", source: *notes1080}
# Whether an archive is known to need the glibc of the distribution in its name.
needs_own_glibc:
  - {from: "7.0", value: true, source: "https://github.com/NVIDIA/TensorRT/issues/1124"}
  - {from: "7.1", value: null}
# Drivers that NVIDIA asks for above CUDA's own floor.
driver:
  - {from: "10.16", value: {linux: "535", windows: "537"}, source: "https://docs.nvidia.com/deeplearning/tensorrt/10.16.0/installing-tensorrt/prerequisites.html"}
# Its `nptype` names `np.bool`, which NumPy lacks from 1.24 until 2.0.
numpy:
  - {from: "8.0", value: "!=1.24.*,!=1.25.*,!=1.26.*", source: "tensorrt/__init__.py of TensorRT 8.0.1.6"}
  - {from: "8.5", value: "!=1.24.*,!=1.25.*,!=1.26.*", source: "https://github.com/NVIDIA/TensorRT/issues/2701"}
  - {from: "8.6", value: null}
vulnerability:
  - {from: "7.0", value: "CVE-2026-24188, an out-of-bounds write that 10.16.1 mends", source: *nix}
  - {from: "10.16.1", value: null}
# Where a release's own figure was not found, the one before it stands.
opset_max:
  - {from: "7.0", value: 11, source: *operators}
  - {from: "7.2.2", value: 13, source: *operators}
  - {from: "8.4", value: 17, source: *operators}
  - {from: "10.0", value: 20, source: *operators}
  - {from: "10.15", value: 24, source: *operators}
  - {from: "11.5", value: 25, source: *operators}

# The same tables for TensorRT-RTX.
rtx_sm:
  - {from: "1.4", value: [75, 121], source: *rtx14}
rtx_sm_refused:
  - {from: "1.7", value: [90], source: "measured: 1.7.1 refuses to load an engine on an H200, where 1.4.0.76 runs it"}
rtx_sm_unlisted:
  - {from: "1.4", value: [80, 87, 88, 90, 100, 101, 103, 107, 110, 121], source: "https://docs.nvidia.com/deeplearning/tensorrt-rtx/latest/getting-started/support-matrix-1/1.4.html"}
  - {from: "1.5", value: [80, 87, 88, 90, 100, 101, 103, 107, 110], source: "https://docs.nvidia.com/deeplearning/tensorrt-rtx/latest/getting-started/support-matrix-1/1.5.html"}
# The SMs that an engine can be built for. The default engine is for SM 80 and later.
rtx_sm_named:
  - {from: "1.4", value: [75, 80, 86, 89, 120], source: "measured: ComputeCapability in the bindings of 1.4.0.76"}
  - {from: "1.5", value: [75, 80, 86, 89, 120, 121], source: "measured: ComputeCapability in the bindings of 1.5.0.114 to 1.7.1.116"}
rtx_int8_needs_gpu:
  - {from: "1.4", value: true, source: "measured: 1.4.0.76 builds a quantised matrix product on an H200, and not with no GPU"}
  - {from: "1.5", value: false, source: "measured: 1.5.0.114 to 1.7.1.116 build one with no GPU"}
rtx_int8_convolutions:
  - {from: "1.4", value: false, source: "measured: 1.4.0.76 to 1.6.1.120 refuse a quantised convolution, 1.4 on an H200 too"}
  - {from: "1.7", value: true, source: "measured: 1.7.1.116 builds one"}
rtx_parses_plugins:
  - {from: "1.4", value: false, source: "measured with the parser of 1.4.0.76; for 1.5 and 1.6, the strings in their parsers"}
  - {from: "1.7", value: true, source: "the strings in the parser of 1.7.1.116"}
rtx_python:
  - {from: "1.4", value: ["3.8", "3.13"], source: *rtx_wheels}
  - {from: "1.6", value: ["3.8", "3.14"], source: *rtx_wheels}
rtx_later_minors:
  - {from: "1.4", value: true, source: *rtx14}
rtx_cuda_min:
  - {from: "1.4", value: "12.9", source: *rtx14}
rtx_glibc:
  - {from: "1.4", value: "2.28", source: *rtx_wheels}
# The CUDA majors with wheels for linux-aarch64.
rtx_aarch64:
  - {from: "1.4", value: [], source: *rtx_wheels}
  - {from: "1.6", value: [13], source: *rtx_wheels}
