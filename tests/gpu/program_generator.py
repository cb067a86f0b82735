"""Writes random programs of tasks and gpu ops, and says what each must print.

Every program is free of races, so it must print what a plain sequential reading of it gives.
That reading is done here, in Python.
"""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

BUFFER = "memref<4xi32>"


@dataclass
class Machine:
    """Maps each buffer to the number that fills it, and each loop counter to its value."""

    values: dict[str, int] = field(default_factory=dict)
    printed: list[int] = field(default_factory=list)


Step = Callable[[Machine], object]


@dataclass
class Code:
    """Statements, as text and as Python, with the buffers that they touch."""

    lines: list[str] = field(default_factory=list)
    steps: list[Step] = field(default_factory=list)
    touched: set[str] = field(default_factory=set)
    written: set[str] = field(default_factory=set)

    def run(self, machine: Machine) -> None:
        for step in self.steps:
            step(machine)

    def conflicts(self, other: "Code") -> bool:
        return bool(self.written & other.touched or self.touched & other.written)

    def include(self, other: "Code") -> None:
        self.touched |= other.touched
        self.written |= other.written

    def append(self, other: "Code") -> None:
        self.include(other)
        self.lines += other.lines
        self.steps += other.steps


def make_copy(lines: list[str], to: str, source: str, added: int = 0) -> Code:
    return Code(
        lines, [lambda m: m.values.update({to: m.values[source] + added})], {to, source}, {to}
    )


@dataclass
class Task:
    """A task that has not been awaited. Its code includes what its dependencies touch."""

    token: str
    value: str | None
    code: Code
    done: bool = False


@dataclass(frozen=True)
class Scope:
    # Maps each name of a buffer to the buffer.
    buffers: dict[str, str]
    counters: tuple[str, ...] = ()
    depth: int = 0
    in_task: bool = False
    can_branch: bool = True
    can_await: bool = True

    def nest(self, counter: str | None = None, *, can_branch: bool = False) -> "Scope":
        counters = (*self.counters, counter) if counter else self.counters
        return replace(self, counters=counters, depth=self.depth + 1, can_branch=can_branch)


class Generator:
    def __init__(self, seed: int, dialect: str, stock: bool) -> None:
        self.random = random.Random(seed)
        self.seed = seed
        self.dialect = dialect
        self.stock = stock
        self.names = 0
        # Few host accesses leave the most work pending.
        self.host_weight = self.random.choice([0.3, 1, 3])
        # With only tasks and the arguments, a program seldom needs `lowering=stock`.
        self.plain = stock and seed % 2 == 1

    def name(self, sigil: str = "%") -> str:
        self.names += 1
        return f"{sigil}v{self.names}"

    def pick(self, scope: Scope) -> tuple[str, str]:
        return self.random.choice(list(scope.buffers.items()))

    def number(self, scope: Scope) -> tuple[str, list[str], Callable[[Machine], int]]:
        """An i32 that differs from place to place and from iteration to iteration."""
        base, name = self.random.randrange(1000), self.name()
        lines = [f"{name} = arith.constant {base} : i32"]
        if not scope.counters:
            return name, lines, lambda machine: base
        counter, cast, total = self.random.choice(scope.counters), self.name(), self.name()
        lines.append(f"{cast} = arith.index_cast {counter} : index to i32")
        lines.append(f"{total} = arith.addi {name}, {cast} : i32")
        return total, lines, lambda machine: base + machine.values[counter]

    def condition(self, scope: Scope) -> tuple[str, list[str], Callable[[Machine], bool]]:
        number, lines, evaluate = self.number(scope)
        name = self.name()
        lines.append(f"{name} = arith.trunci {number} : i32 to i1")
        return name, lines, lambda machine: evaluate(machine) % 2 == 1

    def memset(self, scope: Scope, form: str = "gpu.memset") -> Code:
        name, buffer = self.pick(scope)
        number, lines, evaluate = self.number(scope)
        lines.append(f"{form} {name}, {number} : {BUFFER}, i32")
        return Code(lines, [lambda m: m.values.update({buffer: evaluate(m)})], {buffer}, {buffer})

    def memcpy(self, scope: Scope) -> Code:
        (to_name, to), (source_name, source) = self.pick(scope), self.pick(scope)
        if to == source:
            return self.memset(scope)
        line = f"gpu.memcpy {to_name}, {source_name} : {BUFFER}, {BUFFER}"
        return make_copy([line], to, source)

    def own_stream(self, scope: Scope) -> Code:
        """An op that is asynchronous already."""
        start, end = self.name(), self.name()
        code = self.memset(scope, f"{end} = gpu.memset async [{start}]")
        code.lines = [f"{start} = gpu.wait async", *code.lines, f"gpu.wait [{end}]"]
        return code

    def host_update(self, scope: Scope) -> Code:
        (to_name, to), (source_name, source) = self.pick(scope), self.pick(scope)
        old, new, filled = self.name(), self.name(), self.name()
        lines = [
            f"{old} = memref.load {source_name}[%c1] : {BUFFER}",
            f"{new} = arith.addi {old}, %one : i32",
        ]
        if self.random.random() < 0.2:
            lines.append(f"func.call @fill({to_name}, {new}) : ({BUFFER}, i32) -> ()")
        else:
            lines.append(f"{filled} = vector.broadcast {new} : i32 to vector<4xi32>")
            lines.append(f"vector.store {filled}, {to_name}[%c0] : {BUFFER}, vector<4xi32>")
        return make_copy(lines, to, source, 1)

    def show(self, name: str, buffer: str) -> Code:
        value = self.name()
        lines = [f"{value} = memref.load {name}[%c1] : {BUFFER}", f"vector.print {value} : i32"]
        return Code(lines, [lambda m: m.printed.append(m.values[buffer])], {buffer})

    def host_read(self, scope: Scope) -> Code:
        return self.host_update(scope) if scope.in_task else self.show(*self.pick(scope))

    def staged_copy(self, scope: Scope) -> Code:
        """A copy through a buffer that lives only that long."""
        (to_name, to), (source_name, source) = self.pick(scope), self.pick(scope)
        temporary = self.name()
        allocate, free = self.random.choice(
            [
                ("gpu.alloc", "gpu.dealloc"),
                ("memref.alloc", "memref.dealloc"),
                ("memref.alloca", ""),
            ]
        )
        lines = [
            f"{temporary} = {allocate}() : {BUFFER}",
            f"gpu.memcpy {temporary}, {source_name} : {BUFFER}, {BUFFER}",
            f"gpu.memcpy {to_name}, {temporary} : {BUFFER}, {BUFFER}",
        ]
        lines += [f"{free} {temporary} : {BUFFER}"] if free else []
        return make_copy(lines, to, source)

    def aliased(self, scope: Scope) -> Code:
        """A block in which a buffer has a second name."""
        (name, buffer), (other, _), alias = self.pick(scope), self.pick(scope), self.name()
        definition = self.random.choice(
            [
                f"memref.cast {name} : {BUFFER} to {BUFFER}",
                f"arith.select %true, {name}, {other} : {BUFFER}",
                f"func.call @same({name}) : ({BUFFER}) -> {BUFFER}",
                f"scf.if %true -> {BUFFER} {{ scf.yield {name} : {BUFFER} }}"
                f" else {{ scf.yield {other} : {BUFFER} }}",
            ]
        )
        inner = scope.nest(can_branch=scope.can_branch)
        code = self.block(replace(inner, buffers=scope.buffers | {alias: buffer}))
        code.lines.insert(0, f"{alias} = {definition}")
        return code

    def device_loop(self, scope: Scope) -> Code:
        """Only gpu ops, for long enough that graphs repeat. Some buffers rotate."""
        trips, i, body = self.random.choice([2, 60, 150]), self.name(), Code()
        rotated = [self.pick(scope) for _ in range(self.random.choice([0, 0, 2, 3]))]
        names = [self.name() for _ in rotated]
        counters = self.random.choice([(), (), (i,)])
        inner = replace(scope, counters=counters)
        for _ in range(self.random.randint(2, 8)):
            body.append(self.random.choice([self.memset, self.memcpy, self.memcpy])(inner))
        head = f"scf.for {i} = %c0 to {(bound := self.name())} step %c1"
        lines = [f"{bound} = arith.constant {trips} : index", f"{head} {{", *body.lines, "}"]
        if rotated:
            number, more, evaluate = self.number(inner)
            types = ", ".join([BUFFER] * len(names))
            carried = ", ".join(f"{a} = {b}" for a, (b, _) in zip(names, rotated, strict=True))
            lines[1] = f"{self.name()}:{len(names)} = {head} iter_args({carried}) -> ({types}) {{"
            lines[-1:] = [*more, f"gpu.memset {names[0]}, {number} : {BUFFER}, i32"]
            lines += [f"scf.yield {', '.join(names[1:] + names[:1])} : {types}", "}"]

        def step(machine: Machine) -> None:
            for machine.values[i] in range(trips):
                body.run(machine)
                if rotated:
                    machine.values[rotated[machine.values[i] % len(rotated)][1]] = evaluate(machine)

        buffers = {buffer for _, buffer in rotated}
        return Code(lines, [step], body.touched | buffers, body.written | buffers)

    def structured(self, scope: Scope, counter: str | None = None) -> Scope:
        # Stock lowering refuses an await in a task's structured control flow.
        can_await = scope.can_await and not (self.stock and scope.in_task)
        return replace(scope.nest(counter), can_await=can_await)

    def branch(self, scope: Scope) -> Code:
        flag, lines, holds = self.condition(scope)
        form = self.random.choice(["if", "if", "switch", "cf"] if scope.can_branch else ["if"])
        inner = scope.nest(can_branch=True) if form == "cf" else self.structured(scope)
        taken = self.block(inner)
        other = self.block(inner) if self.random.random() < 0.5 else Code()
        if form == "if":
            lines += [f"scf.if {flag} {{", *taken.lines, "}"]
            lines += ["else {", *other.lines, "}"] if other.lines else []
        elif form == "switch":
            index = self.name()
            lines += [f"{index} = arith.index_castui {flag} : i1 to index"]
            lines += [f"scf.index_switch {index} case 1 {{", *taken.lines, "scf.yield }"]
            lines += ["default {", *other.lines, "}"]
        else:
            yes, no, end = (self.name("^") for _ in range(3))
            lines += [f"cf.cond_br {flag}, {yes}, {no if other.lines else end}"]
            lines += [f"{yes}:", *taken.lines, f"cf.br {end}"]
            lines += [f"{no}:", *other.lines, f"cf.br {end}"] if other.lines else []
            lines += [f"{end}:"]
        code = Code(lines, [lambda m: (taken if holds(m) else other).run(m)])
        code.include(taken)
        code.include(other)
        return code

    def loop(self, scope: Scope) -> Code:
        trips, i, more, following = self.random.randrange(4), self.name(), self.name(), self.name()
        forms = ["for", "affine", "while"] + ["cf"] * scope.can_branch
        form = self.random.choice(forms)
        inner = scope.nest(i, can_branch=True) if form == "cf" else self.structured(scope, i)
        body = self.block(inner)
        # This part runs once more than the body does.
        head = self.block(inner) if form in ("while", "cf") and trips % 2 else Code()
        test = f"{more} = arith.cmpi slt, {i}, %c{trips} : index"
        advance = f"{following} = arith.addi {i}, %c1 : index"
        if form == "for":
            lines = [f"scf.for {i} = %c0 to %c{trips} step %c1 {{", *body.lines, "}"]
        elif form == "affine":
            lines = [f"affine.for {i} = 0 to {trips} {{", *body.lines, "}"]
        elif form == "while":
            prefix = "braid" if self.dialect == "braid" else "scf"
            lines = [f"{self.name()} = {prefix}.while ({i} = %c0) : (index) -> index {{"]
            lines += [*head.lines, test, f"{prefix}.condition({more}) {i} : index", "} do {"]
            lines += [f"^bb0({i}: index):", *body.lines, advance]
            lines += [f"{prefix}.yield {following} : index", "}"]
        else:
            top, middle, end = (self.name("^") for _ in range(3))
            lines = [f"cf.br {top}(%c0 : index)", f"{top}({i}: index):", *head.lines, test]
            lines += [f"cf.cond_br {more}, {middle}, {end}", f"{middle}:", *body.lines, advance]
            lines += [f"cf.br {top}({following} : index)", f"{end}:"]

        def step(machine: Machine) -> None:
            for machine.values[i] in range(trips + 1):
                head.run(machine)
                if machine.values[i] < trips:
                    body.run(machine)

        code = Code(lines, [step])
        code.include(head)
        code.include(body)
        return code

    def wait_for(self, task: Task, scope: Scope) -> list[str]:
        """Awaits the task in one of the ways that a program can."""
        task.done = True
        prefix = self.dialect
        line = f"{prefix}.await {task.token} : !{prefix}.token"
        if task.value and self.random.random() < 0.5:
            line = f"{self.name()} = {prefix}.await {task.value} : !{prefix}.value<i32>"
        if self.random.random() < 0.1 and not (self.stock and scope.in_task):
            return [f"scf.for {self.name()} = %c0 to %c2 step %c1 {{", line, "}"]
        return [line, *(self.wait_for(task, scope) if self.random.random() < 0.25 else [])]

    def start_task(self, scope: Scope, tasks: list[Task]) -> Code:
        inner = Scope(scope.buffers, scope.counters, scope.depth + 1, True, False)
        body = self.block(inner) if self.random.random() < 0.85 else Code()
        tokens, operands, awaits = [], [], []
        prefix, value_type = self.dialect, f"!{self.dialect}.value<i32>"
        needed = [task for task in tasks if not task.done and task.code.conflicts(body)]
        for task in tasks:
            if task not in needed and self.random.random() > 0.2:
                continue
            body.include(task.code)
            if task.value and self.random.random() < 0.5:
                operands.append(f"{task.value} as {self.name()}: {value_type}")
            elif self.random.random() < 0.15:
                awaits.append(f"{prefix}.await {task.token} : !{prefix}.token")
            else:
                tokens.append(task.token)
            # Whatever conflicts with it from now on waits for the new task instead.
            task.done |= self.random.random() < 0.7
        task = Task(self.name(), self.name() if self.random.random() < 0.4 else None, body)
        tasks.append(task)
        head = f"{task.token}{f', {task.value}' if task.value else ''} = {prefix}.execute"
        head += f" [{', '.join(tokens)}]" if tokens else ""
        head += f" ({', '.join(operands)})" if operands else ""
        head += f" -> {value_type} {{" if task.value else " {"
        tail = f"{prefix}.yield{' %one : i32' if task.value else ''} }}"
        return Code([head, *awaits, *body.lines, tail], body.steps, body.touched, body.written)

    def block(self, scope: Scope) -> Code:
        """Statements that await every task which they start."""
        nested = 1.5 / (1 + scope.depth) if scope.depth < 4 else 0
        kinds: dict[Callable[[Scope], Code] | None, float] = {
            self.memset: 3,
            self.memcpy: 4,
            self.own_stream: 0.5,
            self.staged_copy: 0 if self.plain else 0.5,
            self.host_update: self.host_weight / 2,
            self.host_read: self.host_weight,
            self.aliased: nested / 2,
            self.branch: 0 if self.plain else nested,
            self.loop: 0 if self.plain else nested,
            self.device_loop: 0 if self.stock or scope.depth > 1 else 0.4,
            None: 6 * nested * scope.can_await,
        }
        code = Code()
        tasks: list[Task] = []
        for _ in range(
            self.random.randint(1, 3) if scope.depth else self.random.choice([3, 8, 16])
        ):
            (kind,) = self.random.choices(list(kinds), list(kinds.values()))
            statement = kind(scope) if kind else self.start_task(scope, tasks)
            for task in tasks:
                if kind and not task.done and task.code.conflicts(statement):
                    code.lines += self.wait_for(task, scope)
            code.append(statement)
        for task in tasks:
            if not task.done:
                code.lines += self.wait_for(task, scope)
        return code

    def program(self) -> tuple[str, list[int]]:
        """Returns the function `@seedN` and what it prints."""
        local = [f"%b{i}" for i in range(0 if self.plain else self.random.choice([1, 3, 6, 24]))]
        buffers = {name: name for name in ["%x", "%y", *local]} | {"%also_x": "%x"}
        code = Code([f"%c{i} = arith.constant {i} : index" for i in range(4)])
        code.lines += ["%one = arith.constant 1 : i32", "%true = arith.constant true"]
        frees = []
        viewed = local[: self.random.choice([0, 0, 3, 24])]
        if viewed:
            arena = f"memref<{16 * len(viewed)}xi8>"
            code.lines.append(f"%arena = gpu.alloc() : {arena}")
            frees.append(f"gpu.dealloc %arena : {arena}")
        for number, name in enumerate(viewed):
            code.lines.append(f"{name}_at = arith.constant {16 * number} : index")
            code.lines.append(f"{name} = memref.view %arena[{name}_at][] : {arena} to {BUFFER}")
        # Another view of the same bytes.
        if viewed:
            code.lines.append(f"%again = memref.view %arena[%c0][] : {arena} to {BUFFER}")
            buffers["%again"] = viewed[0]
        for name in local[len(viewed) :]:
            owner = self.random.choice(["gpu", "gpu", "memref"])
            code.lines.append(f"{name} = {owner}.alloc() : {BUFFER}")
            frees.append(f"{owner}.dealloc {name} : {BUFFER}")
        for name in ["%x", "%y", *local]:
            code.append(self.memset(Scope({name: name})))
        if self.plain:
            code.append(self.show("%x", "%x"))
        code.append(self.block(Scope(buffers)))
        for name in self.random.sample(list(buffers), len(buffers)):
            code.append(self.show(name, buffers[name]))
        machine = Machine()
        code.run(machine)
        head = f"func.func @seed{self.seed}(%x: {BUFFER}, %y: {BUFFER}, %also_x: {BUFFER}) {{"
        return "\n".join([head, *code.lines, *frees, "return", "}", ""]), machine.printed


def make_module(seeds: Sequence[int], stock: bool) -> tuple[str, list[int]]:
    text = f"""
func.func @same(%buffer: {BUFFER}) -> {BUFFER} {{ return %buffer : {BUFFER} }}
func.func @fill(%buffer: {BUFFER}, %value: i32) {{
  affine.for %i = 0 to 4 {{ affine.store %value, %buffer[%i] : {BUFFER} }}
  return
}}
"""
    main = f"func.func @main() {{\n%x = memref.alloca() : {BUFFER}\n"
    main += f"%y = memref.alloca() : {BUFFER}\n"
    expected = []
    for seed in seeds:
        dialect = "async" if stock or seed % 2 else "braid"
        function, printed = Generator(seed, dialect, stock).program()
        text += function
        main += f"call @seed{seed}(%x, %y, %x) : ({BUFFER}, {BUFFER}, {BUFFER}) -> ()\n"
        expected += printed
    return f"{text}{main}return\n}}\n", expected
