# No check of it runs a program. Its archive is supplied by hand.
channels: [golden]
role: runtime
targets:
  linux:
    base: registry.invalid/base:1@sha256:01fe515348a13ec7814ce2b6e428d5451b820e3c45734a0850b424f470696282
    archives:
      - name: sdk
        url: https://files.invalid/sdk.tar.gz
        sha256: cdf9d0430febd7fcd51ed731a187a399737b0bf14de329272a8030084e9398fb
        strip: 1
  windows:
    platform: win-64
    base: registry.invalid/base:1@sha256:01fe515348a13ec7814ce2b6e428d5451b820e3c45734a0850b424f470696282
    builds: [{name: greeter, repo: "https://git.invalid/greeter.git", ref: main}]
