"""The cost of a task beside upstream's runtime and plain oneTBB, and the gain from two cores."""

import statistics
from dataclasses import dataclass

from harness import BRAID_RUN, ROOT, invoke, print_table, stock_run

RUNS = 41
MIN_SPEEDUP = 5  # Over upstream.
MAX_OVERHEAD = 3  # Over oneTBB.
MIN_SCALING = 1.7
COMPUTE_STEPS = 50_000_000

# Prints a checksum and the seconds taken, for each run of @graph.
MAIN = """
memref.global @size : memref<i64> = dense<{size}>
func.func private @rtclock() -> f64
func.func @main() {{
  affine.for %run = 0 to {runs} {{
    %cell = memref.get_global @size : memref<i64>
    %size = memref.load %cell[] : memref<i64>
    %start = func.call @rtclock() : () -> f64
    %checksum = func.call @graph(%size) : (i64) -> i64
    %end = func.call @rtclock() : () -> f64
    %seconds = arith.subf %end, %start : f64
    vector.print %checksum : i64
    vector.print %seconds : f64
  }}
  return
}}
"""


@dataclass(frozen=True)
class Graph:
    name: str
    size: int
    tasks: int
    has_goals: bool = True


GRAPHS = [
    Graph("chain", 10_000, tasks=10_001),
    Graph("fanout", 10_000, tasks=10_000),
    Graph("fib", 20, tasks=21_891),
    Graph("round_trip", 1_000, tasks=1_000, has_goals=False),
]


def load(name: str, size: int, runs: int) -> str:
    graph = (ROOT / f"benchmarks/inputs/tasks/{name}.mlir").read_text()
    return graph + MAIN.format(size=size, runs=runs)


def braid_run(program: str, *flags: str) -> list[str]:
    return invoke([BRAID_RUN, "-", *flags], program).stdout.split()


def median_seconds(name: str, outputs: list[list[str]]) -> list[float]:
    if len({checksum for words in outputs for checksum in words[::2]}) != 1:
        raise SystemExit(f"{name}: the checksums differ")
    return [statistics.median(map(float, words[1::2])) for words in outputs]


def measure_costs() -> bool:
    rows, met = [], True
    for graph in GRAPHS:
        program = load(graph.name, graph.size, RUNS)
        outputs = [braid_run(program), stock_run(program)]
        if graph.has_goals:
            baseline = str(ROOT / "benchmarks/tbb_baseline")
            outputs.append(
                invoke([baseline, graph.name, str(graph.size), str(RUNS)]).stdout.split()
            )
        ours, upstream, *tbb = (1e9 * s / graph.tasks for s in median_seconds(graph.name, outputs))
        row = [f"{graph.name} {graph.size}", f"{ours:.0f}", f"{upstream:.0f}"]
        row.append(f"{upstream / ours:.1f}x")
        rows.append(row + ([f"{tbb[0]:.0f}", f"{ours / tbb[0]:.1f}x"] if tbb else ["", ""]))
        if graph.has_goals:
            met &= upstream / ours >= MIN_SPEEDUP and ours / tbb[0] <= MAX_OVERHEAD
    header = ["Graph", "Braid", "Upstream", f"Speed-up (goal {MIN_SPEEDUP}x)", "oneTBB"]
    header.append(f"Overhead (goal {MAX_OVERHEAD}x)")
    print_table(f"Nanoseconds for each task, median of {RUNS} runs", header, rows)
    return met


def measure_scaling() -> bool:
    program = load("compute", COMPUTE_STEPS, runs=7)
    one, two = median_seconds("compute", [braid_run(program, f"--threads={n}") for n in (1, 2)])
    print_table(
        "Seconds for two independent compute tasks",
        ["One thread", "Two threads", f"Speed-up (goal {MIN_SCALING}x)"],
        [[f"{one:.3f}", f"{two:.3f}", f"{one / two:.2f}x"]],
    )
    return one / two >= MIN_SCALING


def run() -> bool:
    return all([measure_costs(), measure_scaling()])
