#!/usr/bin/env bash
# Usage: run_lit.sh LIT CONFIG TEST [lit flags]
set -euo pipefail

# ASan warns of every program that switches stacks, and tests check standard error. So it writes
# to files, and aborts so that `not` cannot take its verdict for an expected failure.
logs=$TEST_TMPDIR/sanitizer
export ASAN_OPTIONS="${ASAN_OPTIONS:-}:log_path=$logs:abort_on_error=1"

# lit looks for its configuration above the test, so the suite is laid out in a scratch folder.
cp "$2" "$TEST_TMPDIR/lit.cfg.py"
"$1" --verbose --workers=1 --param=sources="$PWD/$(dirname "$3")" "${@:4}" \
  "$TEST_TMPDIR/$(basename "$3")" || {
  find "$TEST_TMPDIR" -path "$logs.*" -exec cat {} +
  exit 1
}
