#!/usr/bin/env bash
# Run by rattler-build, at the top of a copy of the sources.
set -euo pipefail

cmake -S . -B build -G Ninja -DCMAKE_UNITY_BUILD=ON -DBUILD_TESTING=OFF \
  -DCMAKE_C_COMPILER=clang-19 -DCMAKE_CXX_COMPILER=clang++-19 \
  -DCMAKE_PREFIX_PATH="$PREFIX" -DHEADROOM_DEPS_DIR="$PREFIX"
cmake --build build --target product --parallel "$CPU_COUNT"
cmake --install build --prefix "$PREFIX"

cat >> "$PREFIX/lib/headroom/all.cfg" << 'END'

# The environment's libomp and libstdc++, which not every compiler tells programs of.
-L<CFGDIR>/.. -Xlinker -rpath -Xlinker <CFGDIR>/..
END
