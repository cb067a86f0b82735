"""Times --braid-lower-guards as the number of checks grows, and measures its output's depth."""

from collections.abc import Callable

from harness import BRAID_OPT, print_table, time_growth

SMALL, LARGE = 4_000, 40_000
MAX_SECONDS = 1  # For the small input.

TENSOR = "tensor<?xi32>"


def plain(i: int) -> str:
    return f"%s{i} = func.call @item() : () -> i32\nbraid.check %s{i} else %t0 : {TENSOR}\n"


def update(i: int) -> str:
    return (
        f"%s{i} = func.call @item() : () -> i32\n"
        f"%t{i} = tensor.insert %s{i} into %t{i - 1}[%n] : {TENSOR}\n"
        f"braid.check %s{i} else %t{i} : {TENSOR}\n"
    )


def loop(i: int) -> str:
    return (
        f"%t{i} = scf.for %i = %n to %m step %n iter_args(%t = %t{i - 1}) -> {TENSOR} {{\n"
        "%s = func.call @item() : () -> i32\n"
        f"braid.check %s else %t : {TENSOR}\n"
        f"%u = tensor.insert %s into %t[%i] : {TENSOR}\n"
        f"scf.yield %u : {TENSOR}\n}}\n"
    )


SHAPES = {"calls": plain, "tensor updates": update, "one loop each": loop}


def generate(item: Callable[[int], str], checks: int) -> str:
    last = 0 if item is plain else checks
    return (
        "func.func private @item() -> i32\n"
        f"func.func @f(%t0: {TENSOR}, %n: index, %m: index) -> (i32, {TENSOR}) {{\n"
        f"%r:2 = braid.guard -> {TENSOR} {{\n"
        + "".join(item(i) for i in range(1, checks + 1))
        + f"braid.yield %t{last} : {TENSOR}\n}}\nreturn %r#0, %r#1 : i32, {TENSOR}\n}}\n"
    )


def depth(text: str) -> int:
    """How many regions deep the printed module goes inside a function."""
    return max(len(line) - len(line.lstrip()) for line in text.splitlines()) // 2 - 2


def run() -> bool:
    rows, met = [], True
    for name, item in SHAPES.items():
        command = [BRAID_OPT, "--braid-lower-guards"]
        growth = time_growth(command, [generate(item, n) for n in (SMALL, LARGE)])
        small, large = growth.small, growth.large
        depths = [depth(small.output), depth(large.output)]
        met &= small.seconds < MAX_SECONDS and growth.is_linear and depths[0] == depths[1]
        times = [f"{small.seconds:.4f}", f"{large.seconds:.3f}", f"{growth.time:.1f}"]
        rows.append([name, *times, *map(str, depths)])
    header = ["Checks of", f"{SMALL:,} (s)", f"{LARGE:,} (s)", "Growth"]
    print_table("Guards", [*header, f"Depth at {SMALL:,}", f"Depth at {LARGE:,}"], rows)
    return met
