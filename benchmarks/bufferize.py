"""Times --braid-bufferize beside upstream's passes, and its output beside hand-written buffers."""

from harness import (
    BRAID_OPT,
    GROWTH_HEADER,
    MLIR_OPT,
    ROOT,
    invoke,
    print_table,
    stock_run,
    time_beside,
    time_growth,
)
from inputs.loops import generate

OURS = [BRAID_OPT, "--braid-bufferize"]

# Of 22 configurations of upstream's passes, the one that allocates least per iteration.
UPSTREAM = [
    "--eliminate-empty-tensors",
    "--one-shot-bufferize=bufferize-function-boundaries allow-return-allocs-from-loops"
    " function-boundary-type-conversion=identity-layout-map",
    "--canonicalize",
    "--cse",
    "--canonicalize",
    "--buffer-hoisting",
    "--buffer-loop-hoisting",
    "--buffer-deallocation-pipeline",
    "--convert-bufferization-to-memref",
]

# Shape, whether each update goes into tensor.empty, size, and the least speed-up over upstream.
COMPARED = [
    ("chain", False, 300, 20),
    ("body", False, 200, 20),
    ("wide", True, 400, 5),
    ("nest", False, 100, 3),
]
# Each is measured at this size and at a tenth of it.
GROWN = [
    ("chain", False, 5_000),
    ("chain", True, 5_000),
    ("body", False, 5_000),
    ("body", True, 5_000),
    ("wide", False, 4_000),
    ("wide", True, 4_000),
]

MAX_SLOWDOWN = 1.15  # Of run time, over the kernel that was bufferized by hand.


def label(shape: str, fresh: bool, size: int) -> str:
    return f"{shape} {size:,}{', fresh' if fresh else ''}"


def compare() -> bool:
    rows, met = [], True
    for shape, fresh, size, goal in COMPARED:
        text = generate(shape, size, "while", fresh)
        ours, theirs = (cost.seconds for cost in time_beside(OURS, [MLIR_OPT, *UPSTREAM], text))
        met &= theirs / ours >= goal
        figures = [f"{ours:.4f}", f"{theirs:.3f}", f"{theirs / ours:.0f}", f"{goal}"]
        rows.append([label(shape, fresh, size), *figures])
    print_table("Bufferizing", ["Input", "Braid (s)", "Upstream (s)", "Speed-up", "Goal"], rows)
    return met


def grow() -> bool:
    rows, met = [], True
    for shape, fresh, size in GROWN:
        growth = time_growth(OURS, [generate(shape, n, "while", fresh) for n in (size // 10, size)])
        met &= growth.is_linear
        rows.append([label(shape, fresh, size), *growth.cells])
    print_table("Bufferizing ten times the input", GROWTH_HEADER, rows)
    return met


def kernels() -> bool:
    """Each kernel prints a checksum, then the microseconds spent in its loop."""
    rows, met = [], True
    for path in sorted((ROOT / "benchmarks/inputs/kernels").glob("*.tensor.mlir")):
        name = path.name.split(".")[0]
        versions = [
            path.with_name(f"{name}.memref.mlir").read_text(),
            invoke([BRAID_OPT, "--braid-pipeline"], path.read_text()).stdout,
            invoke([MLIR_OPT, "--canonicalize", "--cse", *UPSTREAM], path.read_text()).stdout,
        ]
        runs = [[stock_run(text) for text in versions] for _ in range(5)]
        if len({printed[0] for run in runs for printed in run}) != 1:
            raise SystemExit(f"{name}: the checksums differ")
        hand, ours, theirs = (min(int(run[i][1]) for run in runs) for i in range(3))
        met &= ours / hand <= MAX_SLOWDOWN
        rows.append([name, f"{hand / 1000:.0f}", f"{ours / hand:.2f}", f"{theirs / hand:.2f}"])
    header = ["Kernel", "By hand (ms)", "Braid / by hand", "Upstream / by hand"]
    print_table("Running bufferized kernels", header, rows)
    return met


def run() -> bool:
    return all([compare(), grow(), kernels()])
