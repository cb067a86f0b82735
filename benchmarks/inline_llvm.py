"""Inlines a whole program with Braid and with LLVM, then compiles, links and runs each result.

Make the input with `clang -O2 -Xclang -disable-llvm-passes -emit-llvm` and `llvm-link`.
Counting instructions needs valgrind. The exit status is 1 if Braid misses a goal.
"""

import argparse
import os
import re
import shlex
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from harness import BRAID_OPT, ROOT, ROUNDS, invoke, print_table, time_pass

OPT = str(ROOT / "../llvm-project/llvm/opt")
LLC = str(ROOT / "../llvm-project/llvm/llc")
TRANSLATE = str(ROOT / "../llvm-project/mlir/mlir-translate")

# LLVM's inliner with the few passes that do what Braid's simplifier does.
LLVM_INLINER = (
    "cgscc(devirt<4>(inline,function(sroa,early-cse,instcombine<no-verify-fixpoint>,simplifycfg)))"
    ",globaldce"
)
MAX_CODE_RATIO = 1.1


@dataclass(frozen=True)
class Outcome:
    code_bytes: int
    instructions: int


def optimize(passes: str, text: str, *flags: str) -> str:
    return invoke([OPT, "-S", f"--passes={passes}", *flags], text).stdout


def split_pipeline(level: str) -> tuple[str, str]:
    """Returns what LLVM runs before its inliner, and its whole pipeline without the inliner."""
    whole = optimize(f"default<{level}>", "", "--print-pipeline-passes").strip()
    return whole.partition(",always-inline")[0], whole.replace("(inline,", "(")


def time_llvm(text: str) -> float:
    """The time of LLVM's inliner, less that of reading the module."""

    def once(passes: str) -> float:
        start = time.perf_counter()
        optimize(passes, text, "--disable-output", "--disable-verify")
        return time.perf_counter() - start

    pairs = [(once(LLVM_INLINER), once("no-op-module")) for _ in range(ROUNDS)]
    return min(pair[0] for pair in pairs) - min(pair[1] for pair in pairs)


def build_and_run(text: str, program: Path, args: argparse.Namespace) -> Outcome:
    code = f"{program}.o"
    invoke([LLC, "-O2", "--relocation-model=pic", "--filetype=obj", "-o", code], text)
    invoke([*shlex.split(args.link), code, "-lm", "-o", str(program)])
    sections = re.findall(r"^\.text\S* +(\d+)", invoke(["size", "-A", code]).stdout, re.M)
    counter = ["valgrind", "--tool=cachegrind", "--cache-sim=no"]
    counter += [f"--cachegrind-out-file={program}.counts", f"--log-file={program}.log"]
    if subprocess.run([*counter, program, *args.arguments], stdout=subprocess.DEVNULL).returncode:
        raise SystemExit(f"the program failed: {program.name}")
    count = Path(f"{program}.counts").read_text().rpartition("summary:")[2]
    return Outcome(sum(map(int, sections)), int(count))


def compare(args: argparse.Namespace, folder: Path) -> bool:
    for_size = args.goal == "size"
    level = "Os" if for_size else "O2"
    early, late = split_pipeline(level)
    marks = ["--force-attribute=optsize"] if for_size else []
    prepared = invoke([OPT, "-S", f"--passes={early}", *marks, args.file]).stdout
    # Without the second flag, each op would get a location that LLVM does not have to keep.
    imported = invoke([TRANSLATE, "--import-llvm", "--mlir-print-debuginfo"], prepared).stdout
    # Every column goes through MLIR, so that each loses what the import drops.
    base = invoke([TRANSLATE, "--mlir-to-llvmir"], imported).stdout

    command = [BRAID_OPT, f"--braid-inline=goal={args.goal} {args.options}", "--verify-each=false"]
    ours = min((time_pass(command, imported) for _ in range(ROUNDS)), key=lambda c: c.seconds)
    theirs = time_llvm(base)
    modules = {
        "none": optimize(late, base),
        "braid": optimize(late, invoke([TRANSLATE, "--mlir-to-llvmir"], ours.output).stdout),
        "llvm": optimize(late, optimize(LLVM_INLINER, base)),
        "default": optimize(f"default<{level}>", base),
    }
    outcomes = [build_and_run(text, folder / name, args) for name, text in modules.items()]
    print_table(
        f"{Path(args.file).name}, goal={args.goal}",
        ["", "No inlining", "Braid", "LLVM", f"All of LLVM's -{level}"],
        [
            ["Time to inline", "", f"{ours.seconds:.2f} s", f"{theirs:.2f} s", ""],
            ["Machine code", *(f"{o.code_bytes / 1000:,.1f} KB" for o in outcomes)],
            ["Instructions run", *(f"{o.instructions / 1e6:,.1f} M" for o in outcomes)],
        ],
    )
    _, braid, llvm, _ = outcomes
    if for_size:
        return braid.code_bytes <= llvm.code_bytes
    return (
        ours.seconds <= theirs
        and braid.code_bytes <= MAX_CODE_RATIO * llvm.code_bytes
        and braid.instructions < llvm.instructions
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", help="LLVM IR with a main function, as text or bitcode")
    parser.add_argument("arguments", nargs="*", help="for the program")
    parser.add_argument("--goal", choices=["speed", "size"], default="speed")
    parser.add_argument("--options", default="", help="more options of --braid-inline")
    parser.add_argument("--link", default="c++", help="the command that links")
    parser.add_argument("--keep", type=Path, help="a folder in which to leave the programs")
    args = parser.parse_args()
    os.chdir(os.environ.get("BUILD_WORKING_DIRECTORY", "."))
    with tempfile.TemporaryDirectory() as scratch:
        folder = (args.keep or Path(scratch)).resolve()
        folder.mkdir(exist_ok=True)
        return int(not compare(args, folder))


if __name__ == "__main__":
    sys.exit(main())
