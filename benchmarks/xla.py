"""Runs JAX programs under Braid and under XLA, and fails if Braid misses a goal."""

import argparse
import math
import os
import re
import statistics
import sys
import tempfile
from pathlib import Path

from harness import BRAID_RUN, ROOT, invoke, print_table, read_stats

MAX_MEAN = 1.0  # Of run time and of peak memory, over XLA's.
MAX_WORST = 2.0  # Of run time, in any one program.
ROUNDS = 3

EXPORT = str(ROOT / "benchmarks/inputs/jax/export.py")
PACKAGES = ["jax=0.10.2", "jaxlib=*=cpu*", "python=3.12"]

WAYS = {
    "fast": ["--threads=1", "--fast-math"],
    "exact": ["--threads=1"],
    "two": ["--threads=2", "--fast-math"],
    "arena": ["--threads=1", "--fast-math", "--plan-memory"],
}


def install_jax() -> str:
    """Returns a Python that has it."""
    prefix = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"), "braid", "jax")
    if not (prefix / "bin/python").exists():
        channel = ["--override-channels", "--channel", "conda-forge"]
        invoke(["micromamba", "create", "--yes", *channel, "--prefix", str(prefix), *PACKAGES])
    return str(prefix / "bin/python")


def check_answers(path: Path, flags: list[str]) -> None:
    expected = map(float, re.findall(r"// EXPECT: (\S+)", path.read_text()))
    found = map(float, invoke([BRAID_RUN, str(path), *flags]).stdout.split())
    if not all(math.isclose(a, b, rel_tol=1e-3) for a, b in zip(expected, found, strict=True)):
        raise SystemExit(f"{path.stem} disagrees with XLA under {' '.join(flags)}")


def compare(path: Path, export: list[str]) -> list[float]:
    """XLA's milliseconds, then the ratios of the table."""
    for flags in WAYS.values():
        check_answers(path, flags)
    seconds, compiling = map(float, invoke([*export, "time", path.stem]).stdout.split())
    rounds = [
        {way: read_stats([str(path), "--repeat=3", *flags]) for way, flags in WAYS.items()}
        for _ in range(ROUNDS)
    ]

    def least(way: str, name: str = "run time") -> float:
        return min(stats[way][name] for stats in rounds)

    (peak,) = re.findall(r"// PEAK: bytes=(\d+)", path.read_text())
    return [
        1000 * seconds,
        least("fast") / seconds,
        least("exact") / seconds,
        least("fast", "peak bytes") / int(peak),
        least("fast", "compile time") / compiling,
        least("fast") / least("two"),
        least("arena") / least("fast"),
    ]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="default: every program")
    names = parser.parse_args().names
    export = [install_jax(), "-B", EXPORT]
    with tempfile.TemporaryDirectory() as folder:
        invoke([*export, "write", folder, *names])
        rows = {path.stem: compare(path, export) for path in sorted(Path(folder).iterdir())}
    worst = max(row[1] for row in rows.values())
    means = [statistics.geometric_mean(column) for column in zip(*rows.values(), strict=True)]
    rows["Geometric mean"] = means
    print_table(
        "JAX programs beside XLA",
        ["Program", "XLA (ms)", "Run", "Exact", "Peak", "Compile", "Two cores", "Arena"],
        [[name, f"{row[0]:.0f}", *(f"{x:.2f}" for x in row[1:])] for name, row in rows.items()],
    )
    return int(max(means[1], means[3]) > MAX_MEAN or worst > MAX_WORST)


if __name__ == "__main__":
    sys.exit(main())
