# Real packages and compilers: bytecode, an sdist with C code, and a CMake project.
role: runtime
python: 3.12
toolchain: {gcc: 13, cmake: 3.31}
pip: [{spec: native, index: golden}]
builds:
  - {name: greeter, path: ../inputs/greeter, options: {WORD: hello}, test: true}
