# GPU names by SM (75 is compute capability 7.5). ` | ` sets off a name's short forms.
# A group with no source follows its siblings' SM, and yields warnings only.
sources:
  - &gpus "https://developer.nvidia.com/cuda-gpus"
  - &legacy "https://developer.nvidia.com/cuda-legacy-gpus"
  - &nix "NixOS/nixpkgs pkgs/development/cuda-modules/_cuda/db/bootstrap/cuda.nix @12803897f4ee"
  - &rtx "https://docs.nvidia.com/deeplearning/tensorrt-rtx/latest/getting-started/support-matrix.html"
  - &ollama "ollama/ollama docs/gpu.md @074d639b5211"

gpus:
  - sm: 35
    kind: datacenter
    names: [Tesla K40, Tesla K20]
  - sm: 37
    kind: datacenter
    source: *nix
    names: [Tesla K80]
  - sm: 50
    kind: workstation
    source: *legacy
    names: [Quadro K2200 | K2200, Quadro K1200 | K1200, Quadro K620 | K620, Quadro M1200 | M1200]
  - sm: 50
    kind: consumer
    source: *legacy
    names: [GeForce GTX 750 Ti, GeForce GTX 750, GeForce GTX 960M, GeForce GTX 950M, GeForce 940M]
  - sm: 52
    kind: datacenter
    source: *legacy
    names: [Tesla M40, Tesla M60]
  - sm: 52
    kind: consumer
    source: *legacy
    names: [GeForce GTX 960, GeForce GTX 970, GeForce GTX 980, GeForce GTX 980 Ti,
      GeForce GTX TITAN X, GeForce GTX 950, GeForce GTX 980M, GeForce GTX 970M, GeForce GTX 965M]
  - sm: 52
    kind: workstation
    source: *legacy
    names: [Quadro M6000 | M6000, Quadro M5000 | M5000, Quadro M4000 | M4000, Quadro M2000 | M2000]
  - sm: 53
    kind: jetson
    source: *legacy
    names: [Jetson Nano | Tegra X1 | Tegra210]
  - sm: 53
    kind: jetson
    source: "dusty-nv/jetson-containers jetson_containers/l4t_version.py @79260de1064b"
    names: [Jetson TX1 | TX1]
  - sm: 60
    kind: datacenter
    source: *legacy
    names: [Tesla P100]
  - sm: 60
    kind: workstation
    source: *legacy
    names: [Quadro GP100 | GP100]
  - sm: 61
    kind: datacenter
    source: *legacy
    names: [Tesla P4, Tesla P40]
  - sm: 61
    kind: consumer
    source: *legacy
    names: [GeForce GTX 1050, GeForce GTX 1060, GeForce GTX 1070, GeForce GTX 1070 Ti,
      GeForce GTX 1080, GeForce GTX 1080 Ti, NVIDIA TITAN Xp, NVIDIA TITAN X]
  - sm: 61
    kind: consumer
    source: *ollama
    names: [GeForce GTX 1050 Ti]
  - sm: 61
    kind: workstation
    source: *legacy
    names: [Quadro P6000 | P6000, Quadro P5200 | P5200, Quadro P5000 | P5000, Quadro P4200 | P4200,
      Quadro P4000 | P4000, Quadro P3200 | P3200, Quadro P3000 | P3000, Quadro P2200 | P2200,
      Quadro P2000 | P2000, Quadro P1000 | P1000, Quadro P620 | P620, Quadro P600 | P600,
      Quadro P500 | P500, Quadro P400 | P400]
  - sm: 61
    kind: consumer
    names: [GeForce GT 1030, GeForce MX150, GeForce MX250, GeForce MX350]
  - sm: 62
    kind: jetson
    source: *legacy
    names: [Jetson TX2 | TX2 | TX2i | TX2 NX | Tegra X2 | Tegra186]
  - sm: 70
    kind: datacenter
    source: *legacy
    names: [NVIDIA V100]
  - sm: 70
    kind: consumer
    source: *legacy
    names: [NVIDIA TITAN V]
  - sm: 70
    kind: workstation
    source: *legacy
    names: [Quadro GV100 | GV100]
  - sm: 72
    kind: jetson
    source: *legacy
    names: [Jetson AGX Xavier | AGX Xavier | Jetson Xavier | Xavier | Tegra194,
      Jetson Xavier NX | Xavier NX | Jetson NX]
  - sm: 75
    kind: datacenter
    source: *nix
    names: [NVIDIA T4]
  - sm: 75
    kind: consumer
    source: *nix
    names: [GeForce GTX 1660 Ti, GeForce RTX 2060, GeForce RTX 2070, GeForce RTX 2080,
      NVIDIA TITAN RTX]
  - sm: 75
    kind: consumer
    source: *rtx
    names: [GeForce RTX 2080 Ti]
  - sm: 75
    kind: consumer
    names: [GeForce GTX 1650, GeForce GTX 1660, GeForce GTX 1660 SUPER, GeForce RTX 2060 SUPER,
      GeForce RTX 2070 SUPER, GeForce RTX 2080 SUPER, GeForce MX450]
  - sm: 75
    kind: workstation
    source: *nix
    names: [Quadro RTX 4000, Quadro RTX 5000, Quadro RTX 6000, Quadro RTX 8000]
  - sm: 75
    kind: consumer
    source: *ollama
    names: [GeForce GTX 1650 Ti]
  - sm: 75
    kind: workstation
    source: *ollama
    names: [NVIDIA T2000, NVIDIA T1200, NVIDIA T1000, NVIDIA T600, NVIDIA T500]
  - sm: 75
    kind: workstation
    names: [NVIDIA T400]
  - sm: 80
    kind: datacenter
    source: *nix
    names: [NVIDIA A100]
  - sm: 80
    kind: datacenter
    source: *ollama
    names: [NVIDIA A30]
  - sm: 80
    kind: datacenter
    names: [NVIDIA A800]
  - sm: 86
    kind: datacenter
    source: *gpus
    names: [NVIDIA A2, NVIDIA A10, NVIDIA A16, NVIDIA A40]
  - sm: 86
    kind: datacenter
    names: [NVIDIA A10G]
  - sm: 86
    kind: workstation
    source: *gpus
    names: [NVIDIA RTX A2000 | A2000, NVIDIA RTX A4000 | A4000, NVIDIA RTX A5000 | A5000,
      NVIDIA RTX A6000 | A6000, NVIDIA RTX A3000 | A3000]
  - sm: 86
    kind: consumer
    source: *nix
    names: [GeForce RTX 3050, GeForce RTX 3060, GeForce RTX 3070, GeForce RTX 3080]
  - sm: 86
    kind: consumer
    source: *gpus
    names: [GeForce RTX 3090]
  - sm: 86
    kind: consumer
    source: *ollama
    names: [GeForce RTX 3060 Ti, GeForce RTX 3070 Ti, GeForce RTX 3080 Ti, GeForce RTX 3090 Ti,
      GeForce RTX 3050 Ti]
  - sm: 86
    kind: workstation
    names: [NVIDIA RTX A500 | A500, NVIDIA RTX A1000 | A1000, NVIDIA RTX A4500 | A4500,
      NVIDIA RTX A5500 | A5500]
  - sm: 87
    kind: jetson
    source: *gpus
    names: [Jetson AGX Orin | AGX Orin | Jetson Orin | Orin | Tegra234,
      Jetson Orin NX | Orin NX | Jetson NX Orin,
      Jetson Orin Nano | Orin Nano | Jetson Nano Orin | Jetson Nano Super]
  - sm: 89
    kind: datacenter
    source: *gpus
    names: [NVIDIA L4, NVIDIA L40, NVIDIA L40S]
  - sm: 89
    kind: workstation
    source: *gpus
    names: [NVIDIA RTX 2000 Ada, NVIDIA RTX 4000 Ada, NVIDIA RTX 4500 Ada, NVIDIA RTX 5000 Ada,
      NVIDIA RTX 6000 Ada, NVIDIA RTX 4000 SFF Ada]
  - sm: 89
    kind: consumer
    source: *gpus
    names: [GeForce RTX 4050, GeForce RTX 4060, GeForce RTX 4060 Ti, GeForce RTX 4070,
      GeForce RTX 4070 Ti, GeForce RTX 4080, GeForce RTX 4090]
  - sm: 89
    kind: consumer
    source: *ollama
    names: [GeForce RTX 4070 SUPER, GeForce RTX 4070 Ti SUPER, GeForce RTX 4080 SUPER]
  - sm: 89
    kind: datacenter
    names: [NVIDIA L20]
  - sm: 90
    kind: datacenter
    source: *gpus
    names: [NVIDIA H100, NVIDIA H200, NVIDIA GH200]
  - sm: 90
    kind: datacenter
    names: [NVIDIA H20, NVIDIA H800]
  - sm: 100
    kind: datacenter
    source: *gpus
    names: [NVIDIA B200, NVIDIA GB200]
  - sm: 103
    kind: datacenter
    source: *gpus
    names: [NVIDIA B300, NVIDIA GB300]
  - sm: 110
    kind: jetson
    source: *gpus
    names: [Jetson T5000 | Jetson Thor | Jetson AGX Thor | Thor | Tegra264,
      Jetson T4000 | Thor T4000 | Jetson Thor T4000 | Jetson AGX Thor T4000]
  - sm: 120
    kind: consumer
    source: *gpus
    names: [GeForce RTX 5050, GeForce RTX 5060, GeForce RTX 5060 Ti, GeForce RTX 5070,
      GeForce RTX 5070 Ti, GeForce RTX 5080, GeForce RTX 5090]
  - sm: 120
    kind: workstation
    source: *gpus
    names: [NVIDIA RTX PRO 2000 Blackwell | RTX PRO 2000,
      NVIDIA RTX PRO 4000 Blackwell | RTX PRO 4000, NVIDIA RTX PRO 4500 Blackwell | RTX PRO 4500,
      NVIDIA RTX PRO 5000 Blackwell | RTX PRO 5000, NVIDIA RTX PRO 6000 Blackwell | RTX PRO 6000]
  - sm: 121
    kind: workstation
    source: *gpus
    names: [NVIDIA GB10 | DGX Spark]
