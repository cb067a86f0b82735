#!/usr/bin/env bash
# Usage: run_lit.sh LIT CONFIG TEST [lit flags]
# lit looks for its configuration above the test, so the suite is laid out in a scratch folder.
set -euo pipefail

cp "$2" "$TEST_TMPDIR/lit.cfg.py"
exec "$1" --verbose --workers=1 --param=sources="$PWD/$(dirname "$3")" "${@:4}" \
  "$TEST_TMPDIR/$(basename "$3")"
