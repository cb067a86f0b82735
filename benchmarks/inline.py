"""Times --braid-inline beside upstream's --inline, and as its input grows."""

import re

from harness import (
    BRAID_OPT,
    GROWTH_HEADER,
    MLIR_OPT,
    invoke,
    print_table,
    time_beside,
    time_growth,
    time_pass,
)
from inputs.calls import generate

OURS = [BRAID_OPT, "--braid-inline"]

# Shape, size, and the least speed-up over upstream.
COMPARED = [
    ("chain", 400, 20),
    ("shared", 16_000, 4),
    ("blocks", 4_000, 1),
    ("fanout", 16_000, 2),
    ("many", 4_000, 1.2),
    ("ring", 200, 20),
    ("diamond", 14, 10),
    ("clique", 3, 1),
]
# Each is measured at this size and at a tenth of it.
GROWN = [
    ("chain", 20_000),
    ("shared", 40_000),
    ("blocks", 20_000),
    ("guards", 20_000),
    ("fanout", 40_000),
    ("many", 20_000),
    ("ring", 5_000),
    ("diamond", 1_000),
]
# Beyond upstream's reach.
EXTREME = [("chain", 100_000), ("clique", 30), ("tangle", 1_000), ("diamond", 1_000)]

MAX_SIZE = 10  # Of the output, as a multiple of the input's ops.
MAX_SECONDS = 10
MAX_MIB = 2048


def count_ops(text: str) -> int:
    generic = invoke([MLIR_OPT, "--mlir-print-op-generic"], text).stdout
    return len(re.findall(r'"\w+\.[\w.]+"\(', generic))


def compare() -> bool:
    rows, met = [], True
    for shape, size, goal in COMPARED:
        text = generate(shape, size)
        ours, theirs = time_beside(OURS, [MLIR_OPT, "--inline"], text)
        speedup = theirs.seconds / ours.seconds
        ops = [count_ops(module) for module in (text, ours.output, theirs.output)]
        met &= speedup >= goal and ops[1] <= MAX_SIZE * ops[0]
        times = [f"{ours.seconds:.4f}", f"{theirs.seconds:.3f}", f"{speedup:.1f}", f"{goal}"]
        rows.append([f"{shape} {size:,}", *times, *(f"{count:,}" for count in ops)])
    header = ["Input", "Braid (s)", "Upstream (s)", "Speed-up", "Goal"]
    print_table("Inlining", [*header, "Ops in", "Braid's ops", "Upstream's ops"], rows)
    return met


def grow() -> bool:
    rows, met = [], True
    for shape, size in GROWN:
        growth = time_growth(OURS, [generate(shape, n) for n in (size // 10, size)])
        met &= growth.is_linear
        rows.append([f"{shape} {size:,}", *growth.cells])
    print_table("Inlining ten times the input", GROWTH_HEADER, rows)
    return met


def stress() -> bool:
    rows, met = [], True
    for shape, size in EXTREME:
        text = generate(shape, size)
        cost = time_pass(OURS, text)
        ratio = count_ops(cost.output) / count_ops(text)
        met &= cost.seconds <= MAX_SECONDS and cost.peak_mib <= MAX_MIB and ratio <= MAX_SIZE
        figures = [f"{cost.seconds:.3f}", f"{cost.peak_mib:.0f}", f"{ratio:.2f}"]
        rows.append([f"{shape} {size:,}", *figures])
    print_table(
        "Inlining large graphs", ["Input", "Seconds", "Peak MiB", "Ops out per op in"], rows
    )
    return met


def run() -> bool:
    return all([compare(), grow(), stress()])
