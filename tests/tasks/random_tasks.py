"""Writes random task programs, with CHECK lines from running their tasks in sequence.

Handles are captured, selected, carried through loops, and passed to and from functions.
Some have failed, so tasks end early while they hold others.
"""

import argparse
import itertools
import random
from collections.abc import Callable
from dataclasses import dataclass, field

VALUE = "!async.value<i64>"
MODULUS = 1009

# In the model a handle is its payload, or None if it has failed.
State = dict[str, int | None]
Step = Callable[[State], None]
Pair = tuple[int | None, int | None]


class TaskError(Exception):
    pass


def wait(state: State, name: str) -> int:
    payload = state[name]
    if payload is None:
        raise TaskError
    return payload


@dataclass
class Block:
    """Code that ends with one integer and one handle."""

    ints: list[str]
    handles: list[str]
    lines: list[str] = field(default_factory=list)
    steps: list[Step] = field(default_factory=list)
    results: tuple[str, str] = ("", "")

    def run(self, state: State) -> Pair:
        for step in self.steps:
            step(state)
        return state[self.results[0]], state[self.results[1]]

    def run_as_task(self, state: State) -> Pair | None:
        try:
            return self.run(dict(state))
        except TaskError:
            return None

    def text(self, terminator: str) -> list[str]:
        return [*self.lines, f"{terminator} {', '.join(self.results)} : i64, {VALUE}"]


class Generator:
    def __init__(self, seed: int) -> None:
        self.rng = random.Random(seed)
        self.numbers = itertools.count()
        self.functions: list[Block] = []

    def name(self) -> str:
        return f"%v{next(self.numbers)}"

    def pick(self, names: list[str]) -> str:
        return self.rng.choice(names[-4:])

    def block(self, ints: list[str], handles: list[str], depth: int) -> Block:
        block = Block(list(ints), list(handles))
        simple = [self.mix, self.await_, self.await_, self.select]
        nested = [self.execute, self.execute, self.branch, self.loop] if depth else []
        calls = [self.call] if self.functions else []
        for _ in range(self.rng.randint(1, 4)):
            block.steps.append(self.rng.choice(simple + nested + calls)(block, depth - 1))
        block.results = (self.pick(block.ints), self.pick(block.handles))
        return block

    def define(self, block: Block) -> tuple[str, str]:
        block.ints.append(self.name())
        block.handles.append(self.name())
        return block.ints[-1], block.handles[-1]

    def condition(self, block: Block, period: int) -> tuple[str, Callable[[State], bool]]:
        x, rest, flag = self.pick(block.ints), self.name(), self.name()
        block.lines.append(f"{rest} = arith.remui {x}, %c{period} : i64")
        block.lines.append(f"{flag} = arith.cmpi eq, {rest}, %c1 : i64")
        return flag, lambda state: wait(state, x) % period == 1

    def combine(self, block: Block, x: str, y: str) -> Step:
        scaled, total, result = self.name(), self.name(), self.name()
        block.lines.append(f"{scaled} = arith.muli {x}, %c7 : i64")
        block.lines.append(f"{total} = arith.addi {scaled}, {y} : i64")
        block.lines.append(f"{result} = arith.remui {total}, %c{MODULUS} : i64")
        block.ints.append(result)
        return lambda s: s.update({result: (wait(s, x) * 7 + wait(s, y)) % MODULUS})

    def mix(self, block: Block, depth: int) -> Step:
        return self.combine(block, self.pick(block.ints), self.pick(block.ints))

    def await_(self, block: Block, depth: int) -> Step:
        handle, payload = self.pick(block.handles), self.name()
        block.lines.append(f"{payload} = async.await {handle} : {VALUE}")
        block.steps.append(lambda s: s.update({payload: s[handle]}))
        return self.combine(block, self.pick(block.ints), payload)

    def select(self, block: Block, depth: int) -> Step:
        may_fail = self.rng.random() < 0.6
        flag, holds = self.condition(block, 3)
        left = "%failed" if may_fail else self.pick(block.handles)
        right, result = self.pick(block.handles), self.name()
        block.lines.append(f"{result} = arith.select {flag}, {left}, {right} : {VALUE}")
        block.handles.append(result)
        return lambda s: s.update({result: s[left if holds(s) else right]})

    def execute(self, block: Block, depth: int) -> Step:
        operands = {self.name(): self.pick(block.handles) for _ in range(self.rng.randint(0, 2))}
        body = self.block([*block.ints, *operands], block.handles, depth)
        value = self.name()
        bindings = ", ".join(f"{handle} as {x}: {VALUE}" for x, handle in operands.items())
        block.lines.append(
            f"{self.name()}, {value} = async.execute {bindings and f'({bindings})'} -> {VALUE} {{"
        )
        block.lines += [*body.lines, f"async.yield {body.results[0]} : i64", "}"]
        block.handles.append(value)

        def step(state: State) -> None:
            payloads = {x: state[handle] for x, handle in operands.items()}
            pair = None if None in payloads.values() else body.run_as_task(state | payloads)
            state[value] = pair[0] if pair else None

        return step

    def branch(self, block: Block, depth: int) -> Step:
        flag, holds = self.condition(block, 2)
        yes, no = (self.block(block.ints, block.handles, depth) for _ in range(2))
        results = self.define(block)
        block.lines.append(f"{', '.join(results)} = scf.if {flag} -> (i64, {VALUE}) {{")
        block.lines += [*yes.text("scf.yield"), "} else {", *no.text("scf.yield"), "}"]
        return lambda s: s.update(zip(results, (yes if holds(s) else no).run(s), strict=True))

    def loop(self, block: Block, depth: int) -> Step:
        x, handle, trips = self.pick(block.ints), self.pick(block.handles), self.name()
        carried = (self.name(), self.name())
        body = self.block([*block.ints, carried[0]], [*block.handles, carried[1]], depth)
        results = self.define(block)
        block.lines.append(f"{trips} = arith.remui {x}, %c3 : i64")
        block.lines.append(
            f"{', '.join(results)} = scf.for {self.name()} = %c0 to {trips} step %c1"
            f" iter_args({carried[0]} = {x}, {carried[1]} = {handle}) -> (i64, {VALUE}) : i64 {{"
        )
        block.lines += [*body.text("scf.yield"), "}"]

        def step(state: State) -> None:
            pair = (state[x], state[handle])
            for _ in range(wait(state, x) % 3):
                pair = body.run(state | dict(zip(carried, pair, strict=True)))
            state.update(zip(results, pair, strict=True))

        return step

    def call(self, block: Block, depth: int) -> Step:
        index = self.rng.randrange(len(self.functions))
        callee, x, handle = self.functions[index], self.pick(block.ints), self.pick(block.handles)
        results = self.define(block)
        block.lines.append(
            f"{', '.join(results)} = func.call @f{index}({x}, {handle}, %failed)"
            f" : (i64, {VALUE}, {VALUE}) -> (i64, {VALUE})"
        )
        return lambda s: s.update(zip(results, callee.run(enter(s[x], s[handle])), strict=True))


def enter(x: int | None, handle: int | None) -> State:
    return {"%x": x, "%handle": handle, "%failed": None}


def define_function(name: str, body: Block) -> list[str]:
    return [
        f"func.func private @{name}(%x: i64, %handle: {VALUE}, %failed: {VALUE})"
        f" -> (i64, {VALUE}) {{",
        *(f"%c{n} = arith.constant {n} : i64" for n in (0, 1, 2, 3, 7, MODULUS)),
        *body.text("func.return"),
        "}",
    ]


# Prints what a case's integer and handle add up to, or -1 if either has failed.
DRIVER = """
func.func private @check{index}(%x: i64) {{
  %failed = async.runtime.create : {value}
  async.runtime.set_error %failed : {value}
  %started, %handle = async.execute -> {value} {{
    async.yield %x : i64
  }}
  %done, %total = async.execute -> {value} {{
    %a, %later = func.call @case{index}(%x, %handle, %failed)
        : (i64, {value}, {value}) -> (i64, {value})
    %b = async.await %later : {value}
    %sum = arith.addi %a, %b : i64
    async.yield %sum : i64
  }}
  async.runtime.await %total : {value}
  %error = async.runtime.is_error %total : {value}
  %result = scf.if %error -> i64 {{
    %none = arith.constant -1 : i64
    scf.yield %none : i64
  }} else {{
    %sum = async.await %total : {value}
    scf.yield %sum : i64
  }}
  vector.print %result : i64
  return
}}"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, required=True)
    parser.add_argument("--cases", type=int, required=True)
    options = parser.parse_args()
    generator = Generator(options.seed)
    lines, calls = [], []
    for index in range(4):
        generator.functions.append(generator.block(["%x"], ["%handle"], depth=1))
        lines += define_function(f"f{index}", generator.functions[-1])
    for index in range(options.cases):
        case = generator.block(["%x"], ["%handle"], depth=3)
        lines += define_function(f"case{index}", case)
        lines.append(DRIVER.format(index=index, value=VALUE))
        calls.append(f"scf.for %x{index} = %c0 to %c8 step %c1 : i64 {{")
        calls += [f"func.call @check{index}(%x{index}) : (i64) -> ()", "}"]
        for x in range(8):
            a, b = case.run_as_task(enter(x, x)) or (None, None)
            calls.append(f"// CHECK: {-1 if a is None or b is None else a + b}")
    constants = [f"%c{n} = arith.constant {n} : i64" for n in (0, 1, 8)]
    print("\n".join([*lines, "func.func @main() {", *constants, *calls, "return", "}"]))


if __name__ == "__main__":
    main()
