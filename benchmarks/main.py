"""Measures Braid beside upstream MLIR, and fails if a suite misses one of its goals."""

import argparse
import importlib
import sys

SUITES = ["bufferize", "memory", "optimize", "inline", "gpu", "tasks", "guards"]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suites", nargs="*", choices=SUITES, help="default: all")
    suites = parser.parse_args().suites or SUITES
    missed = [name for name in suites if not importlib.import_module(name).run()]
    if missed:
        print(f"\nGoals missed in: {', '.join(missed)}", file=sys.stderr)
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
