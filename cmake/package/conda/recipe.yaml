# For rattler-build. docs/building.md has the command.
context:
  version: 0.2.0

package:
  name: headroom
  version: ${{ version }}

source:
  path: ../../..

build:
  number: 0
  script: build.sh

requirements:
  # As in scripts/packages/conda.sh.
  build:
    - clangxx 19.1.7.*
    - clang-tools 19.1.7.*
    - lld 19.1.7.*
    - llvm-tools 19.1.7.*
    - llvm-openmp 19.1.7.*
    - sysroot_linux-64 2.28.*
    - libstdcxx-devel_linux-64 14.*
    - libgcc-devel_linux-64 14.*
    - cmake
    - ninja
  # These are linked statically or copied, so none is needed afterwards.
  host:
    - llvmdev 22.1.*
    - llvm-openmp 18.1.8.*
    - rocm-device-libs 6.4.3.*
    - rocr-runtime 6.3.3.*
    - zlib
    - zstd
    - zstd-static
  ignore_run_exports:
    by_name: [libllvm19, libllvm22, llvm-openmp, rocr-runtime]
  run:
    - clangxx >=19,<23
    - clang-tools
    - lld
    - llvm-tools
    - llvm-openmp >=19

tests:
  - script:
      - headroom --version | grep -x "headroom ${{ version }}"
      - HEADROOM_GPU=software headroom devices

about:
  summary: An AMDGPU plugin for LLVM's OpenMP offload runtime, with a software GPU
  license: Apache-2.0 WITH LLVM-exception
  license_file: [LICENSE, cmake/package/NOTICE]
