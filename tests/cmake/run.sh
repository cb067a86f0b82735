#!/usr/bin/env bash
# Builds and installs Braid with CMake, and then builds and tests projects that use it.
# Usage: run.sh [--all] PREFIX [FOLDER]
#
# PREFIX is an installed LLVM with libMLIR.so. FOLDER keeps the builds for the next run.
# --all adds the runtime, all of Braid's lit tests, and a build on MLIR's static libraries.
set -euo pipefail

all=OFF
if [[ ${1:-} == --all ]]; then
  all=ON
  shift
fi
if (($# < 1 || $# > 2)); then
  echo "usage: $0 [--all] PREFIX [FOLDER]" >&2
  exit 2
fi
prefix=$(realpath "$1")
mlir="-DMLIR_DIR=$prefix/lib/cmake/mlir"
braid=$(cd "$(dirname "$0")/../.." && pwd)
if (($# == 2)); then
  work=$(realpath -m "$2")
else
  work=$(mktemp -d)
  trap 'rm -rf "$work"' EXIT
fi
mkdir -p "$work"

# Ninja would start more compilers than there are cores.
export CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}
export LIT_OPTS="--workers=$CMAKE_BUILD_PARALLEL_LEVEL --no-progress-bar"
# The quickest build. Left alone, GCC spends time collecting garbage.
flags="-O0 -DNDEBUG --param=ggc-min-heapsize=2097152"
if command -v ld.gold >/dev/null; then
  export LDFLAGS="-fuse-ld=gold ${LDFLAGS:-}"
fi

# Shows a command's output only if it fails.
quietly() { "$@" &>"$work/log" || { cat "$work/log" && false; }; }

# configure NAME SOURCE [OPTION...]
configure() {
  echo "-- $1, after $SECONDS s"
  quietly cmake -G Ninja -B "$work/$1" -S "$braid/$2" "${@:3}"
}

# build NAME [TARGET...]
build() { cmake --build "$work/$1" ${2:+--target "${@:2}"} -- --quiet; }

# A user of the installed package needs none of the runtime's dependencies.
users=("-DCMAKE_PREFIX_PATH=$work/prefix" -DCMAKE_DISABLE_FIND_PACKAGE_{TBB,OpenBLAS}=ON)

# Builds and installs Braid with the given options, and tests two projects against it.
test_installed() {
  configure braid . "$mlir" -DCMAKE_BUILD_TYPE=Release "-DCMAKE_CXX_FLAGS_RELEASE=$flags" \
    -DCMAKE_UNITY_BUILD=ON -DBRAID_PRECOMPILE_HEADERS=ON "-DBRAID_BUILD_RUNTIME=$all" "$@"
  build braid
  # Moving it shows that it does not depend on where it was installed.
  rm -rf "$work/prefix"
  quietly cmake --install "$work/braid" --prefix "$work/staged"
  mv "$work/staged" "$work/prefix"

  configure downstream examples/downstream "-DCMAKE_CXX_FLAGS=$flags" "${users[@]}"
  build downstream check-tally

  configure installed tests/cmake/installed "-DWITH_RUNTIME=$all" "${users[@]}"
  build installed
  ctest --test-dir "$work/installed" --output-on-failure --no-tests=error
}

test_installed -DMLIR_LINK_MLIR_DYLIB=ON

echo "-- mixing static and shared MLIR is refused"
if cmake -G Ninja -B "$work/mixed" -S "$braid/examples/downstream" "${users[@]}" \
  -DMLIR_LINK_MLIR_DYLIB=OFF &>"$work/log" ||
  ! grep -q "MLIR_LINK_MLIR_DYLIB=ON" "$work/log"; then
  cat "$work/log"
  echo "error: it was not refused for that reason" >&2
  exit 1
fi

configure subproject tests/cmake/subproject "$mlir" "-DCMAKE_CXX_FLAGS=$flags"
if [[ $all == ON ]]; then
  build subproject parent
  "$work/subproject/parent"
  build braid check-braid
  # This only links again.
  test_installed -DMLIR_LINK_MLIR_DYLIB=OFF
else
  build braid capi_test
  "$prefix/bin/lit" -sv "$work/braid/tests/"{capi,dialect}
fi
echo "-- passed, after $SECONDS s"
