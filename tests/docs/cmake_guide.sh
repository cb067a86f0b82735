#!/usr/bin/env bash
# Runs tests/cmake/run.sh, and then the commands of docs/guides/cmake.md. They use the build folders
# that it leaves, so they compile nothing again.
set -euo pipefail

checkout=$(cd "$(dirname "$0")/../.." && pwd)
work=$(realpath "$(mktemp -d)")
trap 'rm -rf "$work"' EXIT
"$checkout/tests/cmake/run.sh" /usr/lib/llvm-22 "$work"
cd "$work"

# Leaves out the line that the installer prints for each file.
exec > >(grep -vE '^-- (Installing|Up-to-date):')

cmake -G Ninja -S "$checkout" -B braid -DMLIR_DIR=/usr/lib/llvm-22/lib/cmake/mlir
cmake --build braid
cmake --install braid --prefix "$PWD/prefix"

cmake -G Ninja -S "$checkout/examples/downstream" -B downstream -DCMAKE_PREFIX_PATH="$PWD/prefix"
cmake --build downstream --target check-tally
