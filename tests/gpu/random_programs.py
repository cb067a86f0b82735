"""Compiles seeded random programs of tasks and gpu ops, and runs them on the mock runtime."""

import argparse
import subprocess
import sys
from collections.abc import Sequence

from program_generator import make_module

BATCH = 25  # Programs in one module.
FOR_BRAID = ["braid-opt", "--braid-gpu-async=lowering=braid"]
DEFAULT = ["braid-opt", "--braid-gpu-async"]
STOCK_LOWERING = [
    "mlir-opt",
    "--lower-affine",
    "--gpu-to-llvm",
    "--async-to-async-runtime",
    "--async-runtime-ref-counting",
    "--convert-scf-to-cf",
    "--convert-async-to-llvm",
    "--convert-vector-to-llvm",
    "--convert-to-llvm",
    "--reconcile-unrealized-casts",
]
PIPELINES = {
    "synchronous": [],
    "braid": [FOR_BRAID],
    "narrow": [["braid-opt", "--braid-gpu-async=lowering=braid max-streams=2"]],
    "graphs": [["braid-opt", "--braid-gpu-async=graphs"]],
    # The lowering must also take tokens in shapes that the pass does not make.
    "reworked": [[*FOR_BRAID, "--canonicalize", "--cse", FOR_BRAID[1]]],
    "stock": [["braid-opt", "--braid-gpu-async=lowering=stock"], STOCK_LOWERING],
    # Takes only the programs that draw no warning.
    "unwarned": [DEFAULT, STOCK_LOWERING],
}


def invoke(command: list[str], text: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, input=text, text=True, capture_output=True, timeout=300)


def find_fault(seeds: Sequence[int], pipeline: list[list[str]], run: list[str]) -> str | None:
    """Returns the program and what went wrong with it, if anything did."""
    source, expected = make_module(seeds, stock=STOCK_LOWERING in pipeline)
    text = source
    for command in [*pipeline, run]:
        done = invoke(command, text)
        if done.returncode:
            return f"{source}// seeds {seeds}: {command[0]} failed: {done.stderr[:2000]}"
        text = done.stdout
    printed = [int(word) for word in text.split()]
    if printed != expected:
        return f"{source}// seeds {seeds}: printed {printed}, expected {expected}"
    return None


def draws_warning(seed: int) -> bool:
    return "warning: stock" in invoke(DEFAULT, make_module([seed], stock=True)[0]).stderr


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pipeline", choices=PIPELINES)
    parser.add_argument("mock", help="the library with the mgpu functions")
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=BATCH)
    parser.add_argument("--threads", type=int, default=3)
    args = parser.parse_args()
    pipeline = PIPELINES[args.pipeline]
    run = ["braid-run", "-", f"--shared-libs={args.mock}", f"--threads={args.threads}", "-O0"]
    seeds = list(range(args.first, args.first + args.count))
    if args.pipeline == "unwarned":
        seeds = [seed for seed in seeds if not draws_warning(seed)]
    for start in range(0, len(seeds), BATCH):
        batch = seeds[start : start + BATCH]
        if fault := find_fault(batch, pipeline, run):
            alone = (find_fault([seed], pipeline, run) for seed in batch)
            print(next(filter(None, alone), fault))
            return 1
    print(f"{len(seeds)} programs passed")
    return 0 if seeds else 1


if __name__ == "__main__":
    sys.exit(main())
