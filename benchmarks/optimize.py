"""Measures matrix products beside OpenBLAS, and the time from a long function to machine code."""

import os
import time

from harness import (
    BRAID_OPT,
    BRAID_RUN,
    GROWTH_HEADER,
    MLIR_OPT,
    ROUNDS,
    invoke,
    print_table,
    read_stats,
    stock_run,
    time_growth,
)
from inputs import models

MIN_COMPILE_SPEEDUP = 10


def measure_products() -> None:
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    flags = ["-", "--fast-math", "--threads=1", "--repeat=2", "--arg=1", "--arg=0"]
    rows = []
    for size in (16, 64, 250, 512, 1000, 2048):
        count = max(1, 2_000_000_000 // size**3)
        texts = [models.products(size, count, uses_blas) for uses_blas in (False, True)]
        rounds = [[read_stats(flags, text)["run time"] for text in texts] for _ in range(ROUNDS)]
        rates = [2e-9 * size**3 * count / min(times) for times in zip(*rounds, strict=True)]
        rows.append([str(size), *(f"{rate:.0f}" for rate in rates)])
    print_table("GFLOPS of a square f32 product", ["Size", "Braid's kernel", "OpenBLAS"], rows)


def measure_compiling() -> bool:
    text = models.network(300)
    began = time.perf_counter()
    ours = invoke([BRAID_RUN, "-"], text).stdout.split()
    own = time.perf_counter() - began
    buffers = invoke([MLIR_OPT, "--one-shot-bufferize=bufferize-function-boundaries"], text).stdout
    began = time.perf_counter()
    if stock_run(buffers) != ours:
        raise SystemExit("the network's results differ")
    stock = time.perf_counter() - began
    print_table(
        "Compiling and running a network of 300 layers",
        ["braid-run (s)", "Stock lowering and mlir-runner -O3 (s)", "Speed-up", "Goal"],
        [[f"{own:.2f}", f"{stock:.1f}", f"{stock / own:.0f}", str(MIN_COMPILE_SPEEDUP)]],
    )

    texts = [models.network(layers) for layers in (200, 2_000)]
    plain = [invoke([BRAID_OPT, "--braid-pipeline"], text).stdout for text in texts]
    growths = {
        "--braid-optimize, 2,000 layers": time_growth([BRAID_OPT, "--braid-optimize"], texts),
        "--braid-to-llvm, 2,000 layers": time_growth([BRAID_OPT, "--braid-to-llvm"], plain),
    }
    rows = [[name, *growth.cells] for name, growth in growths.items()]
    print_table("Optimizing and lowering ten times the input", GROWTH_HEADER, rows)
    return stock / own >= MIN_COMPILE_SPEEDUP and all(g.is_linear for g in growths.values())


def run() -> bool:
    measure_products()
    return measure_compiling()
