#!/bin/sh
# Runs a program as written and through the pipeline in Braid's dialect, on one
# thread and on several. Its CHECK lines must hold, and nothing may leak.
# Usage: check.sh FILE SCRATCH
set -eu
file=$1
scratch=$2

check() {
  braid-run --stats "$@" >"$scratch.out" 2>"$scratch.err" || { cat "$scratch.err" >&2; exit 1; }
  FileCheck --match-full-lines --implicit-check-not='{{.}}' "$file" <"$scratch.out"
  grep -x 'task objects leaked: 0' "$scratch.err" || { cat "$scratch.err" >&2; exit 1; }
}

check --no-pipeline --threads=1 "$file"
check --no-pipeline --threads=4 "$file"
braid-opt --convert-to-braid "$file" -o "$scratch.mlir"
check --threads=2 "$scratch.mlir"
