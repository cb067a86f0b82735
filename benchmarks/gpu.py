"""Times --braid-gpu-async beside --gpu-async-region, and its growth with the input."""

from harness import BRAID_OPT, MLIR_OPT, print_table, time_beside, time_growth
from inputs import gpu_tasks

OURS = [BRAID_OPT, "--braid-gpu-async"]
THEIRS = [MLIR_OPT, "--gpu-async-region"]

# The shape, the size for the comparison, the least speedup, and the size that growth is taken to.
# Upstream is linear on the last two, which therefore test only the growth.
CASES = [
    (gpu_tasks.results, 2_000, 20, 20_000),
    (gpu_tasks.ladder, 12, 20, 5_000),
    (gpu_tasks.nested, 200, 5, None),
    (gpu_tasks.chain, 2_000, 0, 10_000),
    (gpu_tasks.fanout, 2_000, 0, 10_000),
]


def run() -> bool:
    rows = []
    met = True
    for shape, size, goal, grown in CASES:
        text = gpu_tasks.make_module(shape, size)
        ours, theirs = (cost.seconds for cost in time_beside(OURS, THEIRS, text))
        met &= theirs / ours >= goal
        growth = ""
        if grown:
            measured = time_growth(
                OURS, [gpu_tasks.make_module(shape, n) for n in (grown // 10, grown)]
            )
            met &= measured.is_linear
            growth = f"{measured.time:.1f}x at {grown:,}"
        times = [f"{seconds * 1000:.1f} ms" for seconds in (ours, theirs)]
        rows.append([f"{shape.__name__} {size:,}", *times, f"{theirs / ours:.1f}x", growth])
    header = ["Input", "Braid", "Upstream", "Speedup", "Time for 10x the input"]
    print_table("GPU tokens: pass time", header, rows)
    return met
