"""Generates call graphs of a given shape and size, in upstream dialects."""

import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Function:
    """Mixes its argument, then threads the result through each callee."""

    name: str
    callees: list[str]
    public: bool = False
    # Takes a second argument that counts down, and calls nothing at zero.
    recursive: bool = False
    # Returns early on an odd value, and so has several blocks.
    branches: bool = False


# The functions, and those that `@main` calls.
Graph = tuple[list[Function], list[str]]


def chain(n: int) -> Graph:
    """Each private function calls the next, once."""
    return [Function(f"f{i}", [f"f{i + 1}"] * (i < n)) for i in range(n + 1)], ["f0"]


def shared(n: int) -> Graph:
    """One small function, called `n` times from one block."""
    return [Function("leaf", [])], ["leaf"] * n


def blocks(n: int) -> Graph:
    """Like `shared`, with a callee of several blocks."""
    return [Function("leaf", [], branches=True)], ["leaf"] * n


def guards(n: int) -> Graph:
    """Like `chain`, and each function may return early."""
    functions, roots = chain(n)
    return [replace(function, branches=True) for function in functions], roots


def fanout(n: int) -> Graph:
    """One caller and `n` private leaves."""
    names = [f"f{i}" for i in range(n)]
    return [Function(name, []) for name in names], names


def many(n: int) -> Graph:
    """Public functions that each call three of sixteen leaves."""
    rng = random.Random(1)
    leaves = [f"leaf{i}" for i in range(16)]
    entries = [Function(f"f{i}", rng.sample(leaves, 3), public=True) for i in range(n)]
    return [Function(name, []) for name in leaves] + entries, [f.name for f in entries[:8]]


def diamond(n: int) -> Graph:
    """Each function calls the next twice, which would be 2^n copies of the last."""
    return [Function(f"f{i}", [f"f{i + 1}"] * (2 * (i < n))) for i in range(n + 1)], ["f0"]


def cycle(n: int, steps: range) -> Graph:
    return [
        Function(f"f{i}", [f"f{(i + step) % n}" for step in steps], recursive=True)
        for i in range(n)
    ], ["f0"]


def ring(n: int) -> Graph:
    """One cycle through all functions."""
    return cycle(n, range(1, 2))


def tangle(n: int) -> Graph:
    """Each function calls the next two, round a cycle."""
    return cycle(n, range(1, 3))


def clique(n: int) -> Graph:
    """Each function calls all the others."""
    return cycle(n, range(1, n))


SHAPES: dict[str, Callable[[int], Graph]] = {
    shape.__name__: shape
    for shape in (chain, shared, blocks, guards, fanout, many, diamond, ring, tangle, clique)
}


def emit_calls(callees: list[str], recursive: bool) -> Iterator[str]:
    """Threads %v0 through the callees, into %v<len(callees)>."""
    fuel, types = (", %left", "i64, i64") if recursive else ("", "i64")
    for i, callee in enumerate(callees):
        yield f"%v{i + 1} = func.call @{callee}(%v{i}{fuel}) : ({types}) -> i64"


def emit_function(function: Function, multiplier: int) -> Iterator[str]:
    visibility = "" if function.public else "private "
    fuel = ", %fuel: i64" if function.recursive else ""
    result = f"%v{len(function.callees)}"
    yield f"func.func {visibility}@{function.name}(%x: i64{fuel}) -> i64 {{"
    yield f"%k = arith.constant {multiplier} : i64"
    yield "%r = arith.constant 29 : i64"
    yield "%m = arith.muli %x, %k : i64"
    if function.branches:
        yield "%odd = arith.trunci %m : i64 to i1"
        yield "cf.cond_br %odd, ^early, ^late\n^early:\nreturn %m : i64\n^late:"
    yield "%s = arith.shrui %m, %r : i64"
    yield "%v0 = arith.xori %m, %s : i64"
    if function.recursive:
        yield "%zero = arith.constant 0 : i64"
        yield "%one = arith.constant 1 : i64"
        yield "%go = arith.cmpi sgt, %fuel, %zero : i64"
        yield "%out = scf.if %go -> i64 {"
        yield "%left = arith.subi %fuel, %one : i64"
        yield from emit_calls(function.callees, recursive=True)
        yield f"scf.yield {result} : i64\n}} else {{\nscf.yield %v0 : i64\n}}"
        result = "%out"
    else:
        yield from emit_calls(function.callees, recursive=False)
    yield f"return {result} : i64\n}}"


def generate(shape: str, size: int) -> str:
    functions, roots = SHAPES[shape](size)
    rng = random.Random(1)
    lines = [line for f in functions for line in emit_function(f, rng.getrandbits(62) | 1)]
    lines.append("func.func @main(%v0: i64, %left: i64) -> i64 {")
    lines += emit_calls(roots, functions[0].recursive)
    lines.append(f"return %v{len(roots)} : i64\n}}\n")
    return "\n".join(lines)
