"""Runs random programs with and without --braid-optimize: compare.py FIRST COUNT.

They must give the same bits, also under random schedules. Under fast math a weighted sum of each
result may differ by TOLERANCE times the number of its elements plus the sum of their magnitudes.
"""

import random
import re
import subprocess
import sys

import programs

TOLERANCE = 1e-4
BATCH = 50


def invoke(command, text):
    done = subprocess.run(command, input=text, text=True, capture_output=True, timeout=300)
    if done.returncode or done.stderr:
        raise RuntimeError(f"{' '.join(command)}: status {done.returncode}: {done.stderr[:600]}")
    return done.stdout


def run(text, *flags):
    words = invoke(["braid-run", "-", "--no-optimize", *flags], text).split()
    return [words[i : i + 3] for i in range(0, len(words), 3)]


def shuffle_schedules(text, choices):
    """Gives each op another schedule that is valid, if slow."""

    def replace(match):
        order = [int(loop) for loop in re.findall(r"\d+", match["order"])]
        rank = len(re.findall(r"\d+", match["unroll"]))
        choices.shuffle(order)
        vector = choices.choice([*order, *map(int, re.findall(r"vector = (\d+)", match[0])), -1])
        unrolled = choices.sample(order, min(len(order), 1)) + [vector]
        unroll = [choices.randint(1, 3) if loop in unrolled else 1 for loop in range(rank)]
        fields = [
            f"{name} = array<i64{': ' * bool(loops)}{', '.join(map(str, loops))}>"
            for name, loops in (("order", order), ("unroll", unroll))
        ]
        fields.append(f"vector = {vector}, width = {choices.choice([1, 2, 4, 16])}")
        if vector in order and len(order) < rank:
            fields += [f"block = {choices.choice([0, 1, 4])}", "pack"][: choices.randint(0, 2)]
        if order and choices.random() < 0.5:
            fields.append(f"threads = {choices.choice(order)}, cycles = 1.0e6")
        return f"braid.schedule = {{{', '.join(fields)}}}"

    array = "array<i64(?P<{}>[^>]*)>"
    pattern = rf"braid.schedule = {{[^}}]*order = {array.format('order')}"
    return re.sub(rf"{pattern}[^}}]*unroll = {array.format('unroll')}[^}}]*}}", replace, text)


def compare(seeds, variant):
    """Returns what went wrong, or nothing."""
    choices = random.Random(variant)
    text = programs.module(seeds)
    optimize = f"--braid-optimize=parallel vector-bits={choices.choice([128, 256, 512])}"
    flags = [choices.choice(["-O0"] * 6 + ["-O1", "-O3"]), "--threads=3"]
    try:
        expected = run(text, "-O0")
        exact = invoke(["braid-opt", optimize], text)
        if variant % 2:
            exact = shuffle_schedules(exact, choices)
        # LLVM computes a function of a constant more precisely than the C library, but not at -O0.
        if run(exact, *flags) != expected and (
            "math." not in text or run(exact, "-O0", "--threads=3") != expected
        ):
            return "the bits differ"
        found = run(invoke(["braid-opt", f"{optimize} fast-math"], text), *flags)
    except RuntimeError as error:
        return str(error)
    for (_, right, scale), (_, fast, _) in zip(expected, found, strict=True):
        if not abs(float(fast) - float(right)) <= TOLERANCE * float(scale):
            return f"fast math gives {fast} for {right}, on a scale of {scale}"
    return ""


def main():
    first, count = map(int, sys.argv[1:])
    failures = 0
    for start in range(first, first + count, BATCH):
        seeds = range(start, min(start + BATCH, first + count))
        if not (failure := compare(seeds, start // BATCH)):
            continue
        alone = [(seed, found) for seed in seeds if (found := compare([seed], start // BATCH))]
        for seed, found in alone or [(seeds, failure)]:
            print(f"seed {seed}: {found}", flush=True)
            failures += 1
    print(f"{count} programs: {failures} failed")
    return int(failures != 0)


if __name__ == "__main__":
    sys.exit(main())
