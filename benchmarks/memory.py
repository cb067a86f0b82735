"""Measures how tightly and how fast --braid-plan-memory packs, and what an arena costs."""

import re

from harness import BRAID_OPT, ROOT, ROUNDS, invoke, print_table, read_stats, time_pass
from inputs import lifetimes

MAX_OVER_BOUND = 1.10
MAX_SECONDS = 2
MAX_SLOWDOWN = 1.05

TABLES = {
    "tiling 200": lifetimes.tiling(200, seed=1),
    "tiling 400": lifetimes.tiling(400, seed=2),
    "training 1,000": lifetimes.training(1_000, seed=3),
    "training 10,000": lifetimes.training(10_000, seed=4),
}


def measure_packing() -> bool:
    rows, met = [], True
    for name, buffers in TABLES.items():
        text = lifetimes.program(buffers)
        seconds = time_pass([BRAID_OPT, "--braid-plan-memory"], text).seconds
        ratios = []
        for steps in (1, 0):
            log = invoke([BRAID_OPT, f"--braid-plan-memory=remarks steps={steps}"], text).stderr
            ((size, bound),) = re.findall(r"arena of (\d+) bytes, of which at most (\d+)", log)
            ratios.append(int(size) / int(bound))
        met &= ratios[1] <= MAX_OVER_BOUND and seconds <= MAX_SECONDS
        rows.append([name, *(f"{ratio:.3f}" for ratio in ratios), f"{seconds:.2f}"])
    print_table("Arena over lower bound", ["Buffers", "Without search", "Default", "Seconds"], rows)
    return met


def measure_kernels() -> bool:
    rows, met = [], True
    for path in sorted((ROOT / "benchmarks/inputs/kernels").glob("*_1024.tensor.mlir")):
        ways = ([str(path)], [str(path), "--plan-memory"])
        rounds = [[read_stats(way) for way in ways] for _ in range(ROUNDS)]
        before, after = (min(s, key=lambda s: s["run time"]) for s in zip(*rounds, strict=True))
        slowdown = after["run time"] / before["run time"]
        met &= slowdown <= MAX_SLOWDOWN and after["allocations"] == 1
        counts = f"{before['allocations']:.0f} to {after['allocations']:.0f}"
        peak = after["peak bytes"] / before["peak bytes"]
        rows.append([path.name.partition(".")[0], counts, f"{peak:.2f}", f"{slowdown:.2f}"])
    print_table("Kernels in an arena", ["Kernel", "Allocations", "Peak ratio", "Time ratio"], rows)
    return met


def run() -> bool:
    return all([measure_packing(), measure_kernels()])
