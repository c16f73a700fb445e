# shellcheck shell=bash
# conda-forge's packages, for scripts/setup. Source it at the top of the checkout.

toolchain=$PWD/build/toolchain
conda_tool=$(type -P micromamba mamba conda | head -n 1 || true)

# usage: conda_install PREFIX PACKAGE...
conda_install() {
  local prefix=$1 action=create
  shift
  echo "Installing $* into ${prefix#"$PWD/"}"
  [[ ! -d $prefix/conda-meta ]] || action=install
  # These are gigabytes, which a home folder on a cluster may not hold.
  if [[ -d $toolchain ]]; then
    export CONDA_PKGS_DIRS=${CONDA_PKGS_DIRS:-$toolchain/packages}
  fi
  "$conda_tool" "$action" --yes --quiet --prefix "$prefix" --override-channels \
    --channel conda-forge "$@"
}

has_conda_toolchain() { [[ -e $toolchain/complete ]]; }

# One environment cannot hold two LLVMs. What is built runs on glibc 2.28, which is RHEL 8's.
install_conda_toolchain() {
  local common=(sysroot_linux-64=2.28 libstdcxx-devel_linux-64=14 libgcc-devel_linux-64=14)
  local first=$toolchain/llvm-19 name
  # A build folder keeps the compiler that it was configured with.
  rm -rf build/CMakeCache.txt build/CMakeFiles build/build.ninja
  mkdir -p "$toolchain" build/bin
  conda_install "$first" {clangxx,clang-tools,lld,llvm-tools,llvm-openmp}=19.1.7 "${common[@]}" \
    cmake ninja python lit gtest gmock pkgconf
  conda_install "$toolchain/llvm-22" {llvmdev,clangxx,clang-tools,lld}=22.1 "${common[@]}" \
    zlib zstd zstd-static

  # Unlike later ones, this clang does not tell programs where its libomp and libstdc++ are.
  for name in clang clang++; do
    printf '%s\n' '@x86_64-conda-linux-gnu.cfg' '-L<CFGDIR>/../lib' '-Wl,-rpath,<CFGDIR>/../lib' \
      > "$first/bin/x86_64-conda-linux-gnu-$name.cfg"
  done
  for name in clang-19 clang++-19 llvm-ar llvm-ranlib cmake cpack ctest ninja; do
    ln -sf "../toolchain/llvm-19/bin/$name" build/bin/
  done
  ln -sf ../toolchain/llvm-19/bin/pkgconf build/bin/pkg-config
  ln -sf ../toolchain/llvm-22/bin/clang{,++}-22 build/bin/
  touch "$toolchain/complete"
}
