"""Runs random programs before and after inlining, on stock MLIR's tools."""

import argparse
import os
import re
import subprocess
import sys
from pathlib import Path

from random_calls import generate, link

ROOT = Path(os.environ["BRAID_RUNFILES"])
STOCK = ROOT / "../llvm-project/mlir"
LOWERING = """
    --async-to-async-runtime --convert-async-to-llvm --lower-affine --convert-scf-to-cf
    --convert-to-llvm --reconcile-unrealized-casts
"""
OPTIONS = [
    "",
    "default-pipeline=",
    "max-cost=400 max-growth=4",
    "default-pipeline=cse,canonicalize max-depth=3",
    "inlining-threshold=150 max-iterations=2",
    "goal=size",
]


class Failure(Exception):
    pass


def pipe(command: list[str], text: str) -> str:
    done = subprocess.run(command, input=text, text=True, capture_output=True, timeout=120)
    if done.returncode:
        errors = re.findall(r".*error.*", done.stderr) or [done.stderr[:4000]]
        raise Failure(f"{Path(command[0]).name} exited with {done.returncode}: {errors[0].strip()}")
    return done.stdout


def execute(program: str) -> str:
    folder = ROOT / "../llvm-project/prefix/lib"
    libs = [next(folder.glob(f"libmlir_{n}.so*")) for n in ("c_runner_utils", "async_runtime")]
    command = [str(STOCK / "mlir-runner"), "-O0", "--entry-point-result=void"]
    command += [f"--shared-libs={lib.resolve()}" for lib in libs]
    return pipe(command, pipe([str(STOCK / "mlir-opt"), *LOWERING.split()], link(program)))


def check(program: str, options: str) -> None:
    command = [str(ROOT / "tools/braid-opt"), f"--braid-inline={options}", "--mlir-print-debuginfo"]
    inlined = pipe(command, program)
    if "callsite" not in inlined:
        raise Failure("nothing was inlined")
    if inlined != pipe([*command, "--mlir-disable-threading"], program):
        raise Failure("the output depends on threading")
    if not options:
        plain = pipe([str(STOCK / "mlir-opt")], inlined)
        if plain != pipe([str(STOCK / "mlir-opt"), "--canonicalize"], plain):
            raise Failure("--canonicalize finds more to do")
    for name in re.findall(r"llvm\.func (?:weak |weak_odr )(@\w+\()", program):
        if not re.search(rf"llvm\.func \w+ {re.escape(name)}", inlined):
            raise Failure(f"{name}) was erased, but another module may need it")
    before, after = execute(program).split(), execute(inlined).split()
    if not before or before != after:
        raise Failure(f"printed {after}, but {before} before inlining")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--seeds", type=int, default=len(OPTIONS))
    parser.add_argument("--graphs", type=int, default=25, help="call graphs in each program")
    args = parser.parse_args()
    for seed in range(args.first_seed, args.first_seed + args.seeds):
        program, options = generate(seed, args.graphs), OPTIONS[seed % len(OPTIONS)]
        try:
            check(program, options)
        except Failure as failure:
            print(f"{program}\n// seed {seed}, --braid-inline='{options}': {failure}")
            return 1
    print(f"{args.seeds * args.graphs} call graphs agree")
    return 0


if __name__ == "__main__":
    sys.exit(main())
