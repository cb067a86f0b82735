"""Generates a seeded program of functions that call each other in many ways.

Every function maps one i64 to another, and some also fold values into a global trace, so that a
call that is lost, repeated or reordered changes what `@main` prints. Calls to later functions are
limited by their static cost, and all others by a global supply of fuel.
"""

import random
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

MAX_COST = 200
REPLACEABLE = ["weak", "linkonce"]

PRELUDE = """
memref.global "private" @trace : memref<i64> = dense<1>
memref.global "private" @fuel : memref<i64> = dense<0>
memref.global "private" @table : memref<4xi64> = dense<[3, 5, 7, 11]>
func.func private @apply(%f: (i64) -> i64, %x: i64) -> i64 {
  %y = func.call_indirect %f(%x) : (i64) -> i64
  func.return %y : i64
}
func.func private @double_copy(%p: !llvm.ptr {llvm.byval = i64}) -> i64 {
  %x = llvm.load %p : !llvm.ptr -> i64
  %y = arith.addi %x, %x : i64
  llvm.store %y, %p : i64, !llvm.ptr
  func.return %y : i64
}
"""


@dataclass
class Function:
    name: str
    dialect: str
    cost: int = 1
    # Upstream's runtime deadlocks when tasks wait for tasks.
    may_wait: bool = False


class Body:
    """Writes one function. Each statement takes a value and returns the next."""

    def __init__(self, rng: random.Random, functions: list[Function], position: int) -> None:
        self.rng = rng
        self.functions = functions
        self.function = functions[position]
        self.later = functions[position + 1 : position + 6]
        self.lines: list[str] = []
        self.names = 0
        self.depth = 0
        self.trips = 1
        self.in_task = False

    def fresh(self, sigil: str = "%") -> str:
        self.names += 1
        return f"{sigil}v{self.names}"

    def let(self, expression: str) -> str:
        name = self.fresh()
        self.lines.append(f"{name} = {expression}")
        return name

    def constant(self, value: int, type_: str = "i64") -> str:
        return self.let(f"arith.constant {value} : {type_}")

    def bit(self, x: str) -> str:
        shifted = self.let(f"arith.shrui {x}, {self.constant(self.rng.randrange(8))} : i64")
        return self.let(f"arith.trunci {shifted} : i64 to i1")

    def small_index(self, x: str) -> str:
        low = self.let(f"arith.andi {x}, {self.constant(3)} : i64")
        return self.let(f"arith.index_cast {low} : i64 to index")

    @contextmanager
    def nested(self, trips: int = 1) -> Iterator[None]:
        self.depth += 1
        self.trips *= trips
        yield
        self.trips //= trips
        self.depth -= 1

    def finish(self, x: str) -> None:
        self.lines.append(f"{self.function.dialect}.return {x} : i64")

    def sequence(self, x: str, most: int = 2) -> str:
        choices: list[Callable[[str], str]] = [self.mix, self.trace, *[self.call] * 4]
        choices += [self.constant_call, self.pointer_call, self.stack_slot, self.by_value]
        if self.depth < 2:
            choices += [self.branch, self.dead_branch, self.loop, self.recursive_call, self.task]
        if not self.depth:
            choices += [self.early_return, self.block_loop, self.affine_loop, self.never]
        for _ in range(self.rng.randint(0, most)):
            x = self.rng.choice(choices)(x)
        return x

    def mix(self, x: str) -> str:
        product = self.let(f"arith.muli {x}, {self.constant(self.rng.getrandbits(62) | 1)} : i64")
        high = self.let(f"arith.shrui {product}, {self.constant(29)} : i64")
        return self.let(f"arith.xori {product}, {high} : i64")

    def trace(self, x: str) -> str:
        cell = self.let("memref.get_global @trace : memref<i64>")
        old = self.let(f"memref.load {cell}[] : memref<i64>")
        new = self.mix(self.let(f"arith.addi {old}, {x} : i64"))
        self.lines.append(f"memref.store {new}, {cell}[] : memref<i64>")
        return x

    def pick_callee(self, dialects: tuple[str, ...] = ("func", "llvm")) -> Function | None:
        affordable = [
            callee
            for callee in self.later
            if callee.dialect in dialects
            and self.function.cost + callee.cost * self.trips <= MAX_COST
            and not (self.in_task and callee.may_wait)
        ]
        if not affordable:
            return None
        callee = self.rng.choice(affordable)
        self.function.cost += callee.cost * self.trips
        self.function.may_wait |= callee.may_wait
        return callee

    def call_to(self, callee: Function, x: str) -> str:
        mark = self.rng.choice(["{no_inline}", "{always_inline}", *[""] * 14])
        return self.let(f"{callee.dialect}.call @{callee.name}({x}) {mark} : (i64) -> i64")

    def call(self, x: str) -> str:
        callee = self.pick_callee()
        return self.call_to(callee, x) if callee else self.mix(x)

    def constant_call(self, x: str) -> str:
        return self.let(
            f"arith.addi {x}, {self.call(self.constant(self.rng.randrange(256)))} : i64"
        )

    def pointer_call(self, x: str) -> str:
        callees = [self.pick_callee(("func",)) for _ in range(self.rng.randint(1, 2))]
        pointers = [self.let(f"func.constant @{f.name} : (i64) -> i64") for f in callees if f]
        if not pointers:
            return x
        f = self.let(f"arith.select {self.bit(x)}, {pointers[0]}, {pointers[-1]} : (i64) -> i64")
        if self.rng.random() < 0.5:
            return self.let(f"func.call_indirect {f}({x}) : (i64) -> i64")
        return self.let(f"func.call @apply({f}, {x}) : ((i64) -> i64, i64) -> i64")

    def recursive_call(self, x: str) -> str:
        if self.in_task:
            return x
        self.function.may_wait = True
        cell = self.let("memref.get_global @fuel : memref<i64>")
        fuel = self.let(f"memref.load {cell}[] : memref<i64>")

        def spend(x: str) -> str:
            left = self.let(f"arith.subi {fuel}, {self.constant(1)} : i64")
            self.lines.append(f"memref.store {left}, {cell}[] : memref<i64>")
            return self.call_to(self.rng.choice(self.functions), x)

        return self.choose(self.let(f"arith.cmpi sgt, {fuel}, {self.constant(0)} : i64"), spend, x)

    def choose(self, condition: str, then: Callable[[str], str], x: str) -> str:
        result = self.let(f"scf.if {condition} -> i64 {{")
        with self.nested():
            value = then(x)
        self.lines.append(f"scf.yield {value} : i64 }} else {{ scf.yield {x} : i64 }}")
        return result

    def branch(self, x: str) -> str:
        return self.choose(self.bit(x), self.sequence, x)

    def dead_branch(self, x: str) -> str:
        return self.choose(self.constant(0, "i1"), self.sequence, x)

    def loop(self, x: str) -> str:
        zero, one, two = (self.constant(n, "index") for n in range(3))
        carried = self.fresh()
        header = f"scf.for {self.fresh()} = {zero} to {two} step {one}"
        result = self.let(f"{header} iter_args({carried} = {x}) -> i64 {{")
        with self.nested(trips=2):
            value = self.sequence(carried)
        self.lines.append(f"scf.yield {value} : i64 }}")
        return result

    def affine_loop(self, x: str) -> str:
        table = self.let("memref.get_global @table : memref<4xi64>")
        index, carried = self.fresh(), self.fresh()
        header = f"affine.for {index} = 0 to {self.small_index(x)}"
        result = self.let(f"{header} iter_args({carried} = {x}) -> i64 {{")
        entry = self.let(f"affine.load {table}[({index} + 1) mod 4] : memref<4xi64>")
        with self.nested(trips=3):
            value = self.sequence(self.let(f"arith.addi {carried}, {entry} : i64"))
        self.lines.append(f"affine.yield {value} : i64 }}")
        return result

    def task(self, x: str) -> str:
        if self.in_task:
            return x
        self.function.may_wait = self.in_task = True
        result = self.fresh()
        self.lines.append(f"{self.fresh()}, {result} = async.execute -> !async.value<i64> {{")
        with self.nested():
            value = self.call(x)
        self.in_task = False
        self.lines.append(f"async.yield {value} : i64 }}")
        return self.let(f"async.await {result} : !async.value<i64>")

    def stack_slot(self, x: str) -> str:
        size, type_ = "", "memref<4xi64>"
        index = self.small_index(x)
        if self.rng.random() < 0.3:
            size = self.let(f"arith.addi {index}, {self.constant(1, 'index')} : index")
            type_ = "memref<?xi64>"
        slot = self.let(f"memref.alloca({size}) : {type_}")
        self.lines.append(f"memref.store {x}, {slot}[{index}] : {type_}")
        other = self.call(x)
        kept = self.let(f"memref.load {slot}[{index}] : {type_}")
        return self.mix(self.let(f"arith.addi {other}, {kept} : i64"))

    def by_value(self, x: str) -> str:
        slot = self.let(f"llvm.alloca {self.constant(1)} x i64 : (i64) -> !llvm.ptr")
        self.lines.append(f"llvm.store {x}, {slot} : i64, !llvm.ptr")
        doubled = self.let(f"func.call @double_copy({slot}) : (!llvm.ptr) -> i64")
        kept = self.let(f"llvm.load {slot} : !llvm.ptr -> i64")
        return self.let(f"arith.addi {doubled}, {kept} : i64")

    def leave_if(self, condition: str, leave: Callable[[], None]) -> None:
        out, on = self.fresh("^"), self.fresh("^")
        self.lines += [f"cf.cond_br {condition}, {out}, {on}", f"{out}:"]
        leave()
        self.lines.append(f"{on}:")

    def early_return(self, x: str) -> str:
        self.leave_if(self.bit(x), lambda: self.finish(self.call(x)))
        return x

    def never(self, x: str) -> str:
        impossible = self.let(
            f"arith.cmpi eq, {x}, {self.constant(self.rng.getrandbits(62))} : i64"
        )
        self.leave_if(impossible, lambda: self.lines.append("llvm.unreachable"))
        return x

    def block_loop(self, x: str) -> str:
        head, after, carried, again = self.fresh("^"), self.fresh("^"), self.fresh(), self.fresh()
        yes, no = self.constant(1, "i1"), self.constant(0, "i1")
        self.lines.append(f"cf.br {head}({x}, {yes} : i64, i1)")
        self.lines.append(f"{head}({carried}: i64, {again}: i1):")
        with self.nested(trips=2):
            value = self.sequence(carried)
        self.lines += [f"cf.cond_br {again}, {head}({value}, {no} : i64, i1), {after}", f"{after}:"]
        return value


def define(rng: random.Random, functions: list[Function], position: int) -> str:
    body = Body(rng, functions, position)
    body.finish(body.sequence("%x", most=rng.choice([2, 4, 7])))
    marks = [rng.choice(["no_inline", "always_inline"])] if rng.random() < 0.15 else []
    function = functions[position]
    visibility = "private " if rng.random() < 0.85 else ""
    if visibility and function.dialect == "llvm":
        linkage = rng.choice(["", "internal", "private", "linkonce_odr", "weak_odr", *REPLACEABLE])
        marks += [] if linkage else ['sym_visibility = "private"']
        visibility = f"{linkage} "
    header = f"{function.dialect}.func {visibility}@{function.name}(%x: i64) -> i64"
    return "\n".join([f"{header} attributes {{{', '.join(marks)}}} {{", *body.lines, "}"])


def generate(seed: int, graphs: int) -> str:
    """Returns a module whose `@main` runs several unrelated call graphs."""
    rng = random.Random(seed)
    parts = [PRELUDE]
    main = [
        "func.func @main() {",
        "%fuel = memref.get_global @fuel : memref<i64>",
        "%trace = memref.get_global @trace : memref<i64>",
        "%full = arith.constant 6 : i64",
    ]
    for graph in range(graphs):
        functions = [
            Function(f"g{graph}f{i}", rng.choice(["func", "func", "func", "llvm"]))
            for i in range(rng.randint(2, 12))
        ]
        # Last first, so that each callee's cost is known; then in any order.
        definitions = [define(rng, functions, i) for i in reversed(range(len(functions)))]
        parts += rng.sample(definitions, len(definitions))
        for entry in functions[: rng.randint(1, 2)]:
            name = entry.name
            main += [
                "memref.store %full, %fuel[] : memref<i64>",
                f"%in_{name} = memref.load %trace[] : memref<i64>",
                f"%{name} = {entry.dialect}.call @{name}(%in_{name}) : (i64) -> i64",
                f"vector.print %{name} : i64",
                f"%out_{name} = memref.load %trace[] : memref<i64>",
                f"vector.print %out_{name} : i64",
            ]
    return "\n".join([*parts, *main, "func.return", "}", ""])


def link(program: str) -> str:
    """Does what a linker may: puts another body in the place of each replaceable one."""
    return re.sub(
        rf"llvm\.func (?:{'|'.join(REPLACEABLE)}) @(\w+)",
        r"""llvm.func @\1(%x: i64) -> i64 { llvm.return %x : i64 }
        llvm.func internal @replaced_\1""",
        program,
    )
