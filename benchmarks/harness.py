"""Runs Braid's tools beside the pinned stock ones, and prints Markdown tables."""

import os
import re
import statistics
import subprocess
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(os.environ["BRAID_RUNFILES"])
BRAID_OPT = str(ROOT / "tools/braid-opt")
BRAID_RUN = str(ROOT / "tools/braid-run")
MLIR_OPT = str(ROOT / "../llvm-project/mlir/mlir-opt")
MLIR_RUNNER = str(ROOT / "../llvm-project/mlir/mlir-runner")

MAX_GROWTH = 15  # Of time and memory, for ten times the input.
GROWTH_HEADER = ["Input", "Seconds", "Time ratio", "Peak memory ratio"]

STOCK_LOWERING = """
    --convert-linalg-to-loops --async-func-to-async-runtime --async-to-async-runtime
    --async-runtime-ref-counting --async-runtime-ref-counting-opt --convert-async-to-llvm
    --expand-strided-metadata --lower-affine --convert-scf-to-cf --convert-vector-to-llvm
    --convert-math-to-llvm --finalize-memref-to-llvm --convert-func-to-llvm
    --convert-index-to-llvm --convert-arith-to-llvm --convert-cf-to-llvm --convert-ub-to-llvm
    --reconcile-unrealized-casts
"""


@dataclass(frozen=True)
class Run:
    stdout: str
    stderr: str
    peak_mib: float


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


def invoke(command: Sequence[str], text: str = "") -> Run:
    """Pipes `text` through `command`, which has to succeed."""
    with tempfile.TemporaryDirectory() as folder:
        source, out, err = (Path(folder, name) for name in ("in", "out", "err"))
        source.write_text(text)
        with source.open() as stdin, out.open("w") as stdout, err.open("w") as stderr:
            process = subprocess.Popen(command, stdin=stdin, stdout=stdout, stderr=stderr)
        # Unlike Popen.wait, this reports the peak memory of the one child.
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            raise SystemExit(f"{' '.join(command)} failed:\n{err.read_text()[:2000]}")
        return Run(out.read_text(), err.read_text(), usage.ru_maxrss / 1024)


def time_pass(command: Sequence[str], text: str, runs: int = 3) -> PassCost:
    """The least time that an opt tool spends on one thread outside parsing and printing."""
    costs = []
    for _ in range(runs):
        done = invoke([*command, "--mlir-timing", "--mlir-disable-threading"], text)
        rows = re.findall(r"([\d.]+) \(.*%\)  (Parser|Output|Rest|Total)$", done.stderr, re.M)
        seconds = sum(float(s) if name == "Total" else -float(s) for s, name in rows)
        # The report's resolution is 0.1 ms.
        costs.append(PassCost(max(seconds, 1e-4), done.peak_mib, done.stdout))
    return min(costs, key=lambda cost: cost.seconds)


def time_growth(command: Sequence[str], texts: Sequence[str], rounds: int = 5) -> Growth:
    """Times a small and a large input in turn.

    The ratios are medians: the least of the short runs would dodge more noise than of the long.
    """
    pairs = [[time_pass(command, text, runs=1) for text in texts] for _ in range(rounds)]
    small, large = (min(costs, key=lambda c: c.seconds) for costs in zip(*pairs, strict=True))
    return Growth(
        small,
        large,
        time=statistics.median(b.seconds / a.seconds for a, b in pairs),
        memory=statistics.median(b.peak_mib / a.peak_mib for a, b in pairs),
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
