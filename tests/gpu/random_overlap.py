"""Times random loops of copies and fills on the simulated device: random_overlap.py MOCK COUNT."""

import random
import re
import statistics
import subprocess
import sys

MAX_MEAN, MAX_WORST = 1.1, 2


def make_program(seed):
    choices = random.Random(seed)
    # Four buffers of each size, so that ops take different times.
    sizes = [choices.choice([16, 16, 64]) for _ in range(choices.randint(1, 3))]
    buffers = [(f"%b{i}_{j}", f"memref<{n}xi32>") for i, n in enumerate(sizes) for j in range(4)]

    def make_op():
        to, kind = choices.choice(buffers)
        source = choices.choice([name for name, other in buffers if other == kind])
        if source == to:
            return f"gpu.memset {to}, %v : {kind}, i32"
        return f"gpu.memcpy {to}, {source} : {kind}, {kind}"

    lines = ["func.func @main() {", "%v = arith.constant 7 : i32"]
    lines += [f"{name} = memref.alloca() : {kind}" for name, kind in buffers]
    lines += [make_op() for _ in range(choices.randint(0, 6))]
    lines += ["affine.for %i = 0 to 20 {", *(make_op() for _ in range(choices.randint(2, 12))), "}"]
    return "\n".join([*lines, "return", "}"])


def measure(seed, mock):
    text = make_program(seed)
    for command in (
        ["braid-opt", "--braid-gpu-async=lowering=braid"],
        ["braid-run", "-", "-O0", "--no-pipeline", f"--shared-libs={mock}"],
    ):
        done = subprocess.run(command, input=text, text=True, capture_output=True, check=True)
        text = done.stdout
    ((ticks, ideal),) = re.findall(r"ticks=(\d+) ideal=(\d+)", done.stderr)
    return int(ticks) / int(ideal)


ratios = [measure(seed, sys.argv[1]) for seed in range(int(sys.argv[2]))]
mean, worst = statistics.mean(ratios), max(ratios)
print(f"{mean:.3f} times the critical path, and {worst:.2f} for seed {ratios.index(worst)}")
sys.exit(mean > MAX_MEAN or worst > MAX_WORST)
