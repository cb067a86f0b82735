"""Generates an MLIR function of a chosen shape and size, for measuring compile time.

chain N  N loops in sequence
wide N   one loop that carries N tensors
body N   one loop with N updates in its body
nest N   N loops inside one another
"""

import itertools

TENSOR = "tensor<64xf32>"


class Writer:
    def __init__(self, loop: str, fresh: bool) -> None:
        self.kind = loop
        self.fresh = fresh
        self.lines: list[str] = []
        self.ids = itertools.count()

    def name(self) -> str:
        return f"%v{next(self.ids)}"

    def define(self, operation: str) -> str:
        result = self.name()
        self.lines.append(f"  {result} = {operation}")
        return result

    def start(self) -> str:
        empty = self.define(f"tensor.empty() : {TENSOR}")
        return self.define(f"linalg.fill ins(%x : f32) outs({empty} : {TENSOR}) -> {TENSOR}")

    def read(self, value: str) -> str:
        return self.define(f"tensor.extract {value}[%at] : {TENSOR}")

    def update(self, value: str, counter: str) -> str:
        if self.fresh:
            empty = self.define(f"tensor.empty() : {TENSOR}")
            return self.define(
                f"linalg.exp ins({value} : {TENSOR}) outs({empty} : {TENSOR}) -> {TENSOR}"
            )
        total = self.define(f"arith.addf {self.read(value)}, %x : f32")
        return self.define(f"tensor.insert {total} into {value}[{counter}] : {TENSOR}")

    def open(self, inits: list[str]) -> tuple[list[str], str, list[str]]:
        """Starts a loop; returns its carried tensors, its counter and its results."""
        loop, counter, args = self.name(), self.name(), [self.name() for _ in inits]
        bound = ", ".join(f"{arg} = {init}" for arg, init in zip(args, inits, strict=True))
        types = ", ".join([TENSOR] * len(inits))
        if self.kind == "for":
            self.lines.append(
                f"  {loop}:{len(inits)} = scf.for {counter} = %c0 to %n step %c1 "
                f"iter_args({bound}) -> ({types}) {{"
            )
        else:
            self.lines.append(
                f"  {loop}:{len(inits) + 1} = scf.while ({bound}, {counter} = %c0) "
                f": ({types}, index) -> ({types}, index) {{"
            )
            more = self.define(f"arith.cmpi ult, {counter}, %n : index")
            typed = ", ".join(f"{arg}: {TENSOR}" for arg in args)
            self.lines += [
                f"  scf.condition({more}) {', '.join(args)}, {counter} : {types}, index",
                "  } do {",
                f"  ^bb0({typed}, {counter}: index):",
            ]
        return args, counter, [f"{loop}#{i}" for i in range(len(inits))]

    def close(self, values: list[str], counter: str) -> None:
        types = [TENSOR] * len(values)
        if self.kind == "while":
            values = values + [self.define(f"arith.addi {counter}, %c1 : index")]
            types.append("index")
        self.lines += [f"  scf.yield {', '.join(values)} : {', '.join(types)}", "  }"]


def chain(out: Writer, size: int) -> list[str]:
    values = [out.start()]
    for _ in range(size):
        args, counter, values = out.open(values)
        out.close([out.update(args[0], counter)], counter)
    return values


def wide(out: Writer, size: int) -> list[str]:
    args, counter, results = out.open([out.start() for _ in range(size)])
    out.close([out.update(arg, counter) for arg in args], counter)
    return results


def body(out: Writer, size: int) -> list[str]:
    (value,), counter, results = out.open([out.start()])
    for _ in range(size):
        value = out.update(value, counter)
    out.close([value], counter)
    return results


def nest(out: Writer, size: int) -> list[str]:
    values, levels = [out.start()], []
    for _ in range(size):
        args, counter, results = out.open(values)
        values = [out.update(args[0], counter)]
        levels.append((counter, results))
    for counter, results in reversed(levels):
        out.close(values, counter)
        values = results
    return values


SHAPES = {"chain": chain, "wide": wide, "body": body, "nest": nest}


def generate(shape: str, size: int, loop: str, fresh: bool) -> str:
    out = Writer(loop, fresh)
    total = "%x"
    for value in SHAPES[shape](out, size):
        total = out.define(f"arith.addf {total}, {out.read(value)} : f32")
    return "\n".join(
        [
            f"func.func @{shape}(%n: index, %at: index, %x: f32) -> f32 {{",
            "  %c0 = arith.constant 0 : index",
            "  %c1 = arith.constant 1 : index",
            *out.lines,
            f"  return {total} : f32",
            "}",
        ]
    )
