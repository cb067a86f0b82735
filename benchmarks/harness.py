"""Runs Braid's tools beside the pinned stock ones, and prints Markdown tables."""

import os
import re
import statistics
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(os.environ["BRAID_RUNFILES"])
BRAID_OPT = str(ROOT / "tools/braid-opt")
BRAID_RUN = str(ROOT / "tools/braid-run")
MLIR_OPT = str(ROOT / "../llvm-project/mlir/mlir-opt")
MLIR_RUNNER = str(ROOT / "../llvm-project/mlir/mlir-runner")

PEAK_MEMORY = [sys.executable, "-B", "-I", str(ROOT / "benchmarks/peak_memory.py")]

ROUNDS = 5
MAX_GROWTH = 15  # Of time and memory, for ten times the input.
GROWTH_HEADER = ["Input", "Seconds", "Time ratio", "Memory ratio"]

STOCK_LOWERING = """
    --convert-linalg-to-loops --async-func-to-async-runtime --async-to-async-runtime
    --async-runtime-ref-counting --async-runtime-ref-counting-opt --convert-async-to-llvm
    --expand-strided-metadata --lower-affine --convert-scf-to-cf --convert-vector-to-llvm
    --convert-math-to-llvm --finalize-memref-to-llvm --convert-func-to-llvm
    --convert-index-to-llvm --convert-arith-to-llvm --convert-cf-to-llvm --convert-ub-to-llvm
    --reconcile-unrealized-casts
"""


@dataclass(frozen=True)
class PassCost:
    seconds: float
    peak_mib: float
    output: str


@dataclass(frozen=True)
class Growth:
    """What ten times the input costs."""

    small: PassCost
    large: PassCost
    time: float
    memory: float

    @property
    def is_linear(self) -> bool:
        return max(self.time, self.memory) <= MAX_GROWTH

    @property
    def cells(self) -> list[str]:
        return [f"{self.large.seconds:.3f}", f"{self.time:.1f}", f"{self.memory:.1f}"]


def invoke(command: Sequence[str], text: str = "") -> subprocess.CompletedProcess[str]:
    """Pipes `text` through `command`, which has to succeed."""
    done = subprocess.run(command, input=text, text=True, capture_output=True)
    if done.returncode:
        raise SystemExit(f"{' '.join(command)} failed:\n{done.stderr[:2000]}")
    return done


def read_stats(arguments: Sequence[str], text: str = "") -> dict[str, float]:
    report = invoke([BRAID_RUN, "--stats", *arguments], text).stderr
    return {name: float(n) for name, n in re.findall(r"^([a-z ]+): ([\d.]+)", report, re.M)}


def read_pass_seconds(report: str) -> float:
    """Adds up the passes in the outermost rows of a --mlir-timing report."""
    rows = {name: float(s) for s, name in re.findall(r"([\d.]+) \(.*%\)  (\S.*)", report)}
    # The pipelines that upstream's inliner runs are in its row, and again beside it.
    if "Inliner" in rows:
        return rows["Inliner"]
    return rows["Total"] - rows["Parser"] - rows["Output"] - rows["Rest"]


def time_pass(command: Sequence[str], text: str) -> PassCost:
    """The time that an opt tool spends on one thread outside parsing and printing."""
    done = invoke([*PEAK_MEMORY, *command, "--mlir-timing", "--mlir-disable-threading"], text)
    # The report's resolution is 0.1 ms.
    seconds = max(read_pass_seconds(done.stderr), 1e-4)
    return PassCost(seconds, int(done.stderr.split()[-1]) / 1024, done.stdout)


def least_of_each(rounds: Sequence[Sequence[PassCost]]) -> list[PassCost]:
    return [min(costs, key=lambda cost: cost.seconds) for costs in zip(*rounds, strict=True)]


def time_beside(ours: Sequence[str], theirs: Sequence[str], text: str) -> list[PassCost]:
    """Runs two tools in turn, so that both meet the same noise, and keeps the least of each."""
    return least_of_each([[time_pass(c, text) for c in (ours, theirs)] for _ in range(ROUNDS)])


def time_growth(command: Sequence[str], texts: Sequence[str]) -> Growth:
    """Times a small and a large input in turn.

    The ratios are medians: the least of the short runs would dodge more noise than of the long.
    Memory is what the tool needs beyond that for an empty module.
    """
    idle = time_pass(command, "").peak_mib
    pairs = [[time_pass(command, text) for text in texts] for _ in range(ROUNDS)]
    small, large = least_of_each(pairs)
    return Growth(
        small,
        large,
        time=statistics.median(b.seconds / a.seconds for a, b in pairs),
        memory=statistics.median((b.peak_mib - idle) / (a.peak_mib - idle) for a, b in pairs),
    )


def stock_run(text: str) -> list[str]:
    """Lowers and runs `@main` with stock MLIR alone, and returns the printed words."""
    folder = ROOT / "../llvm-project/prefix/lib"
    libs = [next(folder.glob(f"libmlir_{n}.so*")) for n in ("c_runner_utils", "async_runtime")]
    command = [MLIR_RUNNER, "-O3", "--entry-point-result=void"]
    command += [f"--shared-libs={lib.resolve()}" for lib in libs]
    return invoke(command, invoke([MLIR_OPT, *STOCK_LOWERING.split()], text).stdout).stdout.split()


def print_table(title: str, header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    print(f"\n### {title}\n")
    for row in (header, ["---"] * len(header), *rows):
        print(f"| {' | '.join(row)} |", flush=True)
