"""Runs random uses of the array intrinsics through the JIT, and compares them with model.py."""

import argparse
import math
import random
import re
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

import model
from model import Array, Index, build
from program import Program, draw

NUMBERS = ["i1", "i8", "i16", "i32", "i64", "i128", "index", "ui8", "f32", "f64"]
NUMBERS += ["complex<f32>", "complex<f64>"]
ELEMENTS = [*NUMBERS, "f16", "bf16"]
OPS_PER_PROGRAM = 25
STOCK_PASSES = ["--one-shot-bufferize=bufferize-function-boundaries"]

Case = tuple[str, Array]


def draw_shape(rng: random.Random, rank: int) -> Index:
    """Some are empty, and some longer than the runtime's strips and batches."""
    shape = [rng.randint(1, [0, 12, 10, 5, 3][rank]) for _ in range(rank)]
    if shape and rng.random() < 0.25:
        shape[rng.randrange(rank)] = rng.choice([0, 0, 35, 140 if rank < 3 else 9])
    return tuple(shape)


def draw_array(rng: random.Random, min_rank: int = 1) -> Array:
    return draw(rng, draw_shape(rng, rng.randint(min_rank, 4)), rng.choice(ELEMENTS))


def shift(rng: random.Random, program: Program, name: str) -> Case:
    array = draw_array(rng)
    dim = rng.randrange(len(array.shape))
    size, lines = array.shape[dim], model.without(array.shape, dim)
    kind = rng.choice(["i8", "i16", "i32", "i64", "index"])
    limits = model.integer_range(kind) or range(0)

    def amount(_: Index) -> int:
        near = [rng.randint(-1, 1), rng.randint(-size, size), rng.randint(-3 * size, 3 * size)]
        return min(max(rng.choice([*near, *near, limits[0], limits[-1]]), limits[0]), limits[-1])

    by = build(rng.choice([(), lines]), kind, amount)
    text = f"braid.{name} {program.operand(array)} by {program.operand(by)}"
    boundary = None if name == "cshift" else build((), array.element, lambda _: 0)
    if boundary and rng.random() < 0.7:
        boundary = draw(rng, rng.choice([(), lines]), array.element)
        text += f" boundary {program.operand(boundary)}"
    return f"{text} dim {dim}", model.shift(array, by, dim, boundary)


def pack(rng: random.Random, program: Program, _: str) -> Case:
    array = draw_array(rng)
    mask = draw(rng, array.shape if rng.random() < 0.8 else (), "i1")
    text = f"braid.pack {program.operand(array)} mask {program.operand(mask)}"
    result = model.pack(array, mask, None)
    if rng.random() < 0.5:
        return text, result
    vector = draw(rng, [result.shape[0] + rng.randint(0, 3)], array.element)
    return f"{text} vector {program.operand(vector)}", model.pack(array, mask, vector)


def unpack(rng: random.Random, program: Program, _: str) -> Case:
    mask = draw(rng, draw_shape(rng, rng.randint(1, 4)), "i1")
    vector = draw(rng, [sum(mask.flat()) + rng.randint(0, 2)], rng.choice(ELEMENTS))
    field = draw(rng, rng.choice([(), mask.shape]), vector.element)
    text = "braid.unpack {} mask {} field {}".format(*map(program.operand, (vector, mask, field)))
    return text, model.unpack(vector, mask, field)


def reshape(rng: random.Random, program: Program, _: str) -> Case:
    source, pad = draw_array(rng), None
    shape = draw_shape(rng, rng.randint(1, 4))
    if rng.random() < 0.3:
        shape = tuple(rng.sample(source.shape, len(source.shape)))
    sizes = [program.scalar(size) if rng.random() < 0.5 else str(size) for size in shape]
    text = f"braid.reshape {program.operand(source)} to [{', '.join(sizes)}]"
    if len(source.at) < math.prod(shape) or rng.random() < 0.2:
        pad = draw(rng, [rng.randint(1, 3) for _ in range(rng.randint(1, 3))], source.element)
        text += f" pad {program.operand(pad)}"
    order = list(range(len(shape)))
    if rng.random() < 0.6:
        rng.shuffle(order)
        text += f" order {order}"
    return text, model.reshape(source, shape, pad, order)


def spread(rng: random.Random, program: Program, _: str) -> Case:
    source = draw_array(rng, min_rank=0)
    copies, dim = rng.choice([-2, 0, 1, 2, 3, 9]), rng.randint(0, len(source.shape))
    text = f"braid.spread {program.operand(source)} copies {program.scalar(copies)} dim {dim}"
    return text, model.spread(source, copies, dim)


def transpose(rng: random.Random, program: Program, _: str) -> Case:
    shape = rng.choice([(5, 519), (519, 5)]) if rng.random() < 0.1 else draw_shape(rng, 2)
    matrix = draw(rng, shape, rng.choice(ELEMENTS))
    return f"braid.transpose {program.operand(matrix)}", model.transpose(matrix)


def matmul(rng: random.Random, program: Program, name: str) -> Case:
    m, k, n = (rng.choice([0, 1, 1, 2, 3, 4, 5, 6, 7, 19]) for _ in range(3))
    forms: list[tuple[Index, Index]] = [((m, k), (k, n)), ((m, k), (k,)), ((k,), (k, n))]
    element = rng.choice(NUMBERS + NUMBERS[-4:])
    lhs, rhs = (draw(rng, s, element) for s in rng.choice(forms[: 3 if name == "matmul" else 2]))
    given = lhs if name == "matmul" else model.transpose(lhs)
    return f"braid.{name} {program.operand(given)}, {program.operand(rhs)}", model.matmul(lhs, rhs)


def bessel(rng: random.Random, program: Program, name: str) -> Case:
    element = rng.choice(["f32", "f64"])
    value = rng.choice([0.0, 2.0**-100, 2.0**-10, 1.0, 1024.0, *[rng.randint(-99, 800) / 8] * 5])
    first = rng.choice([0, 0, 1, 2, 7, 150])
    last = max(first + rng.choice([-2, -1, 0, 1, 2, 10, 40, 400]), 0)
    text = f"braid.{name} {program.scalar(value, element)} from {program.scalar(first)}"
    x = build((), element, lambda _: value)
    return f"{text} to {program.scalar(last)}", model.bessel(name[-2:], x, first, last)


OPS: dict[str, Callable[[random.Random, Program, str], Case]] = {
    "cshift": shift,
    "eoshift": shift,
    "pack": pack,
    "unpack": unpack,
    "reshape": reshape,
    "spread": spread,
    "transpose": transpose,
    "matmul": matmul,
    "matmul_transpose": matmul,
    "bessel_jn": bessel,
    "bessel_yn": bessel,
}


def is_close(got: float, wanted: float, element: str) -> bool:
    """Near a zero of an oscillating function, only the absolute error is small."""
    relative, least = (1e-6, 1e-44) if element == "f32" else (1e-11, 1e-320)
    slack = 1e-14 if abs(wanted) > 1e-6 else least
    both_nan = math.isnan(got) and math.isnan(wanted)
    return both_nan or math.isclose(got, wanted, rel_tol=relative, abs_tol=slack)


def matches(line: str, wanted: Array, is_exact: bool) -> bool:
    values, type_ = line.removeprefix("dense<").split("> : ")
    words = re.findall(r"[^\[\](), ]+", values.replace("true", "1").replace("false", "0"))
    numbers = wanted.flat()
    if wanted.element.startswith("complex"):
        numbers = [part for number in numbers for part in (number.real, number.imag)]
    got = [int(word) if word.lstrip("-").isdigit() else float(word) for word in words]
    if type_ != f"tensor<{'x'.join([*map(str, wanted.shape), wanted.element])}>":
        return False
    pairs = zip(got, numbers, strict=True)
    return all(a == b if is_exact else is_close(a, b, wanted.element) for a, b in pairs)


def check(name: str, seed: int) -> bool:
    """Seeds take turns: tensors, buffers, tensors through upstream's bufferizer, buffers."""
    rng = random.Random(f"{name} {seed}")
    on_buffers, is_stock = seed % 2 == 1, seed % 4 == 2
    program = Program(rng, on_buffers)
    cases = []
    for _ in range(OPS_PER_PROGRAM):
        op, result = OPS[name](rng, program, name)
        cases.append((op, program.add(op, result)))
    path = Path(f"{name}.{seed}.mlir")
    path.write_text(text := str(program))

    if is_stock:
        text = subprocess.check_output(["braid-opt", path, *STOCK_PASSES], text=True)
    command = ["braid-run", "-", "--stats"] + ["--no-pipeline"] * (on_buffers or is_stock)
    if is_stock:
        # Upstream's bufferizer frees nothing.
        command = ["env", "LSAN_OPTIONS=detect_leaks=0", *command]
    done = subprocess.run(command, input=text, capture_output=True, text=True, check=False)
    if done.returncode:
        print(f"{path}: {done.stderr[:2000]}")
        return False
    for (op, wanted), line in zip(cases, done.stdout.splitlines(), strict=True):
        if not matches(line, wanted, is_exact=not name.startswith("bessel")):
            print(f"{path}: {op}\n  gave {line[:2000]}\n  not {str(wanted.flat())[:2000]}")
            return False
    stats = dict(re.findall(r"^(allocations|frees): (\d+)$", done.stderr, re.M))
    if not is_stock and stats["allocations"] != stats["frees"]:
        print(f"{path}: {stats}")
        return False
    return True


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ops", nargs="+", choices=OPS)
    parser.add_argument("--seeds", type=int, default=4, help="programs for each op")
    arguments = parser.parse_args()
    results = [check(name, seed) for name in arguments.ops for seed in range(arguments.seeds)]
    print(f"{sum(results)} of {len(results)} programs agree")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
