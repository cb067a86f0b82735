"""The array intrinsics beside gfortran's, and matmul beside a direct call of OpenBLAS."""

import sys
from string import Template

from harness import BRAID_RUN, ROOT, invoke, print_table

SIZE = 1000
ROUNDS = 6
RUNS = 15
MAX_MOVE_RATIO = 1.0
MAX_PRODUCT_RATIO = 1.1

SHIFTS = {
    "cshift": "cshift %a by %three dim {} : (!matrix, index)",
    "cshift_each": "cshift %a by %shifts dim {} : (!matrix, !shifts)",
    "eoshift": "eoshift %a by %three boundary %one dim {} : (!matrix, index, f64)",
    "eoshift_each": "eoshift %a by %shifts boundary %row dim {} : (!matrix, !shifts, !row)",
}
MOVES = {f"{name}_{dim}": op.format(dim) for name, op in SHIFTS.items() for dim in (0, 1)} | {
    "pack": "pack %a mask %mask : (!matrix, !mask)",
    "spread_0": "spread %row copies %n dim 0 : (!row, index)",
    "spread_1": "spread %row copies %n dim 1 : (!row, index)",
    "transpose": "transpose %a : (!matrix)",
}
PRODUCTS = {name: f"{name} %a, %a : (!matrix, !matrix)" for name in ("matmul", "matmul_transpose")}

KEEP = "%list = tensor.cast %r : !list to !list"
FLATTEN = f"""
    %flat = tensor.collapse_shape %r [[0, 1]] : !matrix into tensor<{SIZE * SIZE}xf64>
    %list = tensor.cast %flat : tensor<{SIZE * SIZE}xf64> to !list
"""


def least_seconds(name: str, op: str) -> tuple[float, float]:
    """Braid's time and the baseline's. They take turns, so that both meet the same noise."""
    result, flatten = ("!list", KEEP) if name == "pack" else ("!matrix", FLATTEN)
    template = Template((ROOT / "benchmarks/inputs/arrays/program.mlir").read_text())
    program = template.substitute(n=SIZE, runs=RUNS, op=f"braid.{op} -> {result}", flatten=flatten)
    baseline = [str(ROOT / "benchmarks/array_baseline"), name, str(SIZE), str(RUNS)]
    ours: list[str] = []
    theirs: list[str] = []
    for _ in range(ROUNDS):
        ours += invoke([BRAID_RUN, "-"], program).stdout.split()
        theirs += invoke(baseline).stdout.split()
    if len({*ours[::2], *theirs[::2]}) != 1:
        raise SystemExit(f"{name}: the checksums differ")
    return min(map(float, ours[1::2])), min(map(float, theirs[1::2]))


def measure(cases: dict[str, str], baseline: str, max_ratio: float) -> bool:
    times = {name: least_seconds(name, op) for name, op in cases.items()}
    print_table(
        f"Milliseconds on {SIZE} x {SIZE} f64 beside {baseline}, least of {ROUNDS * RUNS} runs",
        ["Case", "Braid", baseline, f"Ratio (goal {max_ratio})"],
        [[n, f"{1e3 * a:.3f}", f"{1e3 * b:.3f}", f"{a / b:.2f}"] for n, (a, b) in times.items()],
    )
    return all(ours <= max_ratio * theirs for ours, theirs in times.values())


def run() -> bool:
    moves = measure(MOVES, "gfortran", MAX_MOVE_RATIO)
    return measure(PRODUCTS, "OpenBLAS", MAX_PRODUCT_RATIO) and moves


if __name__ == "__main__":
    sys.exit(0 if run() else "Goals missed in: arrays")
