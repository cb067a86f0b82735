"""Times loops of launches under Braid, beside streams and graphs placed by hand."""

import argparse
import dataclasses
import os
import re
import sys
import tempfile

from harness import BRAID_OPT, BRAID_RUN, ROOT, invoke, print_table
from inputs import launches

MAX_OVER_STREAMS, MAX_OVER_GRAPH = 1.1, 1.25

TWIN = str(ROOT / "benchmarks/cuda_twin")
TO_PTX = [
    "--nvvm-attach-target=O=3 chip=sm_75",
    "--convert-scf-to-cf",
    "--convert-gpu-to-nvvm",
    "--reconcile-unrealized-casts",
    "--gpu-module-to-binary=format=isa",
]


def compile_kernel() -> str:
    (quoted,) = re.findall(
        r'assembly = "([^"]*)"', invoke([BRAID_OPT, *TO_PTX], launches.KERNEL).stdout
    )
    return re.sub(r"\\([0-9A-F]{2})", lambda escape: chr(int(escape[1], 16)), quoted)


def measure(shape: launches.Shape, ptx: str, is_fake: bool) -> list[float]:
    """Braid and its twin, on streams and then as graphs: milliseconds, or else simulated ticks."""
    braid = [BRAID_RUN, "-", "--cuda", "--stats", "--repeat=3", f"--arg={launches.ELEMENTS}"]
    runs = [
        invoke(braid, launches.program(shape)),
        invoke([TWIN, ptx, "streams"], launches.table(shape)),
        invoke([*braid, "--graphs"], launches.program(shape)),
        invoke([TWIN, ptx, "graph"], launches.table(shape)),
    ]
    if len({run.stdout.split()[0] for run in runs}) != 1:
        raise SystemExit(f"the results differ: {[run.stdout for run in runs]}")
    if is_fake:
        return [int(re.findall(r"ticks=(\d+)", run.stderr)[0]) / 1e6 for run in runs]
    times = [re.findall(r"run time: (\S+)", run.stderr) or run.stdout.split()[1:] for run in runs]
    return [1000 * float(seconds) for (seconds,) in times]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fake", action="store_true", help="use the tests' driver, and no GPU")
    is_fake = parser.parse_args().fake
    if is_fake:
        os.environ["BRAID_CUDA_DRIVER"] = str(ROOT / "tests/gpu/libfake_cuda.so")
    rows, met = [], True
    with tempfile.NamedTemporaryFile("w") as ptx:
        print(compile_kernel(), file=ptx, flush=True)
        for name, shape in launches.SHAPES.items():
            if is_fake:
                shape = dataclasses.replace(shape, rounds=1, iterations=200)
            times = measure(shape, ptx.name, is_fake)
            met &= times[0] <= MAX_OVER_STREAMS * times[1] and times[2] <= MAX_OVER_GRAPH * times[3]
            rows.append([name, *(f"{time:.1f}" for time in times)])
    print_table(
        "Millions of simulated ticks" if is_fake else "Milliseconds on the GPU",
        ["Program", "Braid", "Streams by hand", "Braid with graphs", "Graph by hand"],
        rows,
    )
    return int(not met)


if __name__ == "__main__":
    sys.exit(main())
