# JetPack, the system of NVIDIA's Jetson boards. Developer previews are left out, but for 6.0's.
sources:
  - &containers "dusty-nv/jetson-containers jetson_containers/l4t_version.py @79260de1064b"
  - &nixos "anduril/jetpack-nixos overlay.nix @0106495fdedc"
  - &jp4 "https://gist.github.com/Tiryoh/2b5dc1f86ab6bc3e6922e97a4c1ac2f2"
  - &jp72 "OE4T/meta-tegra docs/release-notes/JetPack-7.2-L4T-R39.2.0-Notes.md @fc2fe3647de7"

# The boards of each SM.
boards: {53: Jetson Nano or TX1, 62: Jetson TX2, 72: Jetson Xavier, 87: Jetson Orin, 110: Jetson Thor}

# From this CUDA, a Jetson runs the binaries for Arm servers (SBSA). Before it, it needs its own.
server_binaries: {from: "13", source: "https://developer.nvidia.com/embedded/jetpack/downloads/archive-7.1.md"}

# The Ubuntu of each L4T major, with its Python.
systems:
  32: {ubuntu: "18.04", python: "3.6"}
  35: {ubuntu: "20.04", python: "3.8"}
  36: {ubuntu: "22.04", python: "3.10"}
  38: {ubuntu: "24.04", python: "3.12"}
  39: {ubuntu: "24.04", python: "3.12"}

# A row has the releases with the same libraries, each with its L4T versions.
# sms: its boards, less those `without`. driver: what nvidia-smi shows; JetPack 4 and 5 have no such
# number. cuda_up_to: the newest CUDA that runs with NVIDIA's compatibility package.
# base: an image of NVIDIA's with its three libraries, as public Dockerfiles name it. None was pulled.
# The first source gives the libraries, and the others the L4T versions, boards and driver.
jetpacks:
  - releases: {"4.6": ["32.6.1"]}
    sms: [53, 62, 72]
    cuda: "10.2"
    cudnn: "8.2"
    tensorrt: "8.0.1"
    base: nvcr.io/nvidia/l4t-tensorrt:r8.0.1-runtime
    sources: [*jp4, *containers]
  - releases: {"4.6.1": ["32.7.1"], "4.6.2": ["32.7.2"], "4.6.3": ["32.7.3"], "4.6.4": ["32.7.4"],
      "4.6.5": ["32.7.5"], "4.6.6": ["32.7.6"]}
    sms: [53, 62, 72]
    cuda: "10.2"
    cudnn: "8.2"
    tensorrt: "8.2.1"
    base: nvcr.io/nvidia/l4t-tensorrt:r8.2.1-runtime
    sources: [*jp4, *containers, "OE4T/meta-tegra docs/release-notes/L4T-R32.7.6-Notes.md @8df15e623420"]
  - releases: {"5.0.2": ["35.1.0"]}
    sms: [72, 87]
    without: [Jetson Orin NX, Jetson Orin Nano]
    cuda: "11.4"
    cuda_up_to: "12.2"
    cudnn: "8.4"
    tensorrt: "8.4.1"
    base: nvcr.io/nvidia/l4t-jetpack:r35.1.0
    sources: ["https://developer.nvidia.com/embedded/jetpack-sdk-502", *nixos]
  - &jetpack51
    releases: {"5.1": ["35.2.1"]}
    sms: [72, 87]
    cuda: "11.4"
    cuda_up_to: "12.2"
    cudnn: "8.6"
    tensorrt: "8.5.2"
    base: nvcr.io/nvidia/l4t-jetpack:r35.2.1
    sources: ["https://github.com/edgehook/Jetson-AI-task", "https://developer.nvidia.com/embedded/jetpack-sdk-514", *containers, *nixos]
  - <<: *jetpack51
    releases: {"5.1.1": ["35.3.1"]}
    base: nvcr.io/nvidia/l4t-jetpack:r35.3.1
  - <<: *jetpack51
    releases: {"5.1.2": ["35.4.1"], "5.1.3": ["35.5.0"], "5.1.4": ["35.6.0"],
      "5.1.5": ["35.6.1", "35.6.2"], "5.1.7": ["35.6.5"]}
    base: nvcr.io/nvidia/l4t-jetpack:r35.4.1
  - &jetpack60
    releases: {"6.0 DP": ["36.2.0"]}
    sms: [87]
    driver: "540.2"
    cuda: "12.2"
    cuda_up_to: "12.9"
    cudnn: "8.9"
    tensorrt: "8.6.2"
    base: nvcr.io/nvidia/l4t-jetpack:r36.2.0
    sources: ["OE4T/meta-tegra docs/release-notes/JetPack-6.0-L4T-R36.3.0-Notes.md @8df15e623420, and its recipes of TensorRT and cuDNN", *containers, *nixos, &reports "nvidia-smi's output in public reports"]
  - <<: *jetpack60
    releases: {"6.0": ["36.3.0"]}
    driver: "540.3"
    base: nvcr.io/nvidia/l4t-jetpack:r36.3.0
  - &jetpack61
    releases: {"6.1": ["36.4.0", "36.4.2"], "6.2": ["36.4.3"], "6.2.1": ["36.4.4", "36.4.7"]}
    sms: [87]
    driver: "540.4"
    cuda: "12.6"
    cuda_up_to: "12.9"
    cudnn: "9.3"
    tensorrt: "10.3.0"
    base: nvcr.io/nvidia/l4t-jetpack:r36.4.0
    sources: ["https://docs.pytorch.org/TensorRT/v2.6.1/_sources/getting_started/jetpack.rst.txt", *containers, *nixos, *reports]
  - <<: *jetpack61
    releases: {"6.2.2": ["36.5.0"], "6.2.3": ["36.5.2"]}
    driver: "540.5"
    sources: [*jp72, "OE4T/meta-tegra docs/release-notes/JetPack-6.2.3-L4T-R36.5.2-Notes.md @254cdeed75a9", *nixos]
  - releases: {"7.0": ["38.2.0", "38.2.1", "38.2.2"]}
    sms: [110]
    without: [Jetson T4000]
    driver: "580"
    cuda: "13.0"
    cudnn: "9.12"
    tensorrt: "10.13"
    sources: ["https://developer.nvidia.cn/embedded/jetpack/downloads/archive-7.0.md", *containers, *reports]
  - releases: {"7.1": ["38.4.0"]}
    sms: [110]
    driver: "580"
    cuda: "13.0"
    cudnn: "9.12"
    tensorrt: "10.13.3"
    sources: [*jp72, "OE4T/meta-tegra docs/release-notes/JetPack-7.1-L4T-R38.4.x-Notes.md @8df15e623420", *reports]
  - releases: {"7.2": ["39.2.0"], "7.2.1": ["39.2.1"]}
    sms: [87, 110]
    driver: "595"
    cuda: "13.2"
    cudnn: "9.20"
    tensorrt: "10.16.2"
    sources: [*jp72, "OE4T/meta-tegra docs/release-notes/JetPack-7.2.1-L4T-R39.2.1-Notes.md @d3b67e4ebbf5", *nixos]
  - releases: {"7.2.2": ["39.2.2"]}
    sms: [87, 110]
    driver: "595"
    cuda: "13.2"
    cudnn: "9.20"
    tensorrt: "11.4.1"
    sources: ["OE4T/meta-tegra docs/release-notes/JetPack-7.2.2-L4T-R39.2.2-Notes.md @5b3dbc922907"]
