"""Generates functions of a few linalg and tensor ops, on shapes large enough for vectors."""

import math
import random
from dataclasses import dataclass

SIZES = [1, 2, 3, 4, 5, 8, 9, 16, 17, 31, 48, 70]
MAX_ELEMENTS = 6000
FLOATS = ["f32", "f32", "f32", "f64"]
INTEGERS = ["i32", "i32", "i8", "i64", "i1"]
COMPLEX = "complex<f32>"


@dataclass(frozen=True)
class Tensor:
    name: str
    shape: tuple
    element: str


def binary_ops(element):
    """Nothing here jumps at a rounding error, so that fast math can be compared."""
    if element == COMPLEX:
        return ["complex.add", "complex.sub", "complex.mul"]
    if element in FLOATS:
        return ["arith.addf", "arith.mulf", "arith.subf", "arith.maximumf", "arith.minimumf"]
    names = ["addi", "muli", "subi", "xori", "andi", "ori", "maxsi", "minui"]
    return [f"arith.{name}" for name in names]


def conversion(source, target):
    """Ops from %a to %r."""
    if source == target:
        return f"%r = {binary_ops(source)[0]} %a, %a : {source}"
    if source == COMPLEX:
        return f"%m = complex.im %a : {source}\n" + conversion("f32", target).replace("%a", "%m")
    if target == COMPLEX:
        real = conversion(source, "f32").replace("%r", "%p")
        return f"{real}\n%q = arith.negf %p : f32\n%r = complex.create %p, %q : {target}"
    if source in INTEGERS and target in FLOATS:
        op = "sitofp"
    elif int(source[1:]) > int(target[1:]):
        op = "truncf" if source in FLOATS else "trunci"
    else:
        op = "extf" if source in FLOATS else "extsi"
    return f"%r = arith.{op} %a : {source} to {target}"


def constant(name, element, value):
    if element == COMPLEX:
        return f"{name} = complex.constant [{value}.0 : f32, 0.5 : f32] : {element}"
    if element == "i1":
        return f"{name} = arith.constant {value % 2} : i1"
    return f"{name} = arith.constant {value}{'.0' if element in FLOATS else ''} : {element}"


def helpers():
    """@opaque hides a size from the passes."""
    return """
func.func private @opaque(%n: index) -> index attributes {no_inline} { return %n : index }
func.func private @digest(%bits: i64, %sum: f64, %size: f64) attributes {no_inline} {
  vector.print %bits : i64
  vector.print %sum : f64
  vector.print %size : f64
  return
}"""


class Program:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.lines = []
        self.count = 0
        self.sizes = self.random.sample(SIZES, 4)
        self.dynamic = {size for size in self.sizes if self.random.random() < 0.15}
        self.tensors = []

    def type(self, tensor):
        dims = "".join("?x" if size in self.dynamic else f"{size}x" for size in tensor.shape)
        return f"tensor<{dims}{tensor.element}>"

    def name(self):
        self.count += 1
        return f"%v{self.count}"

    def index(self, value):
        name = self.name()
        self.lines.append(f"{name} = arith.constant {value} : index")
        return name

    def size(self, size):
        if size not in self.dynamic:
            return str(size)
        name, value = self.name(), self.index(size)
        self.lines.append(f"{name} = func.call @opaque({value}) : (index) -> index")
        return name

    def define(self, shape, element, text):
        """`$` stands for the type of the result."""
        result = Tensor(self.name(), tuple(shape), element)
        self.lines.append(f"{result.name} = {text.replace('$', self.type(result))}")
        return result

    def empty(self, shape, element):
        sizes = ", ".join(self.size(size) for size in shape if size in self.dynamic)
        return self.define(shape, element, f"tensor.empty({sizes}) : $")

    def filled(self, shape, element):
        value, empty = self.name(), self.empty(shape, element)
        self.lines.append(constant(value, element, self.random.randint(0, 1)))
        text = f"linalg.fill ins({value} : {element}) outs({empty.name} : $) -> $"
        return self.define(shape, element, text)

    def operands(self, word, tensors):
        names, types = (", ".join(map(f, tensors)) for f in (lambda t: t.name, self.type))
        return f"{word}({names} : {types})" if tensors else ""

    def generic(self, rank, inputs, outputs, body):
        """Operands are pairs of a tensor and its indices. The body takes %a, %b and %o, %p."""
        dims = ", ".join(f"d{i}" for i in range(rank))
        maps = ", ".join(
            f"affine_map<({dims}) -> ({', '.join(f'd{i}' for i in indices)})>"
            for _, indices in inputs + outputs
        )
        kinds = ", ".join(
            '"parallel"' if i in outputs[0][1] else '"reduction"' for i in range(rank)
        )
        ins, outs = ([tensor for tensor, _ in group] for group in (inputs, outputs))
        arguments = [
            f"%{name}: {tensor.element}"
            for names, group in (("ab", ins), (["o", "o2"], outs))
            for name, tensor in zip(names, group, strict=False)
        ]
        name = self.name()
        yielded = ", ".join(["%r", "%r2"][: len(outs)])
        self.lines.append(
            f"{name}:{len(outs)} = linalg.generic {{indexing_maps = [{maps}], "
            f"iterator_types = [{kinds}]}} {self.operands('ins', ins)} "
            f"{self.operands('outs', outs)} {{\n^bb0({', '.join(arguments)}):\n{body}\n"
            f"linalg.yield {yielded} : {', '.join(t.element for t in outs)}\n"
            f"}} -> ({', '.join(map(self.type, outs))})"
        )
        return Tensor(f"{name}#{len(outs) - 1}", outs[-1].shape, outs[-1].element)

    def elementwise(self, shape, element, inputs, body):
        return self.generic(len(shape), inputs, [(self.empty(shape, element), whole(shape))], body)

    def noise(self, shape, element):
        """Small numbers, which half of the time no pass can see the source of."""
        lines = [f"%h0 = arith.constant {self.random.randrange(1000)} : index"]
        for i in range(len(shape)):
            lines += [
                f"%i{i} = linalg.index {i} : index",
                f"%k{i} = arith.constant {self.random.randrange(1, 9999, 2)} : index",
                f"%t{i} = arith.muli %i{i}, %k{i} : index",
                f"%h{i + 1} = arith.addi %h{i}, %t{i} : index",
            ]
        lines += [
            f"%w = arith.index_cast %h{len(shape)} : index to i32",
            "%x = arith.muli %w, %w : i32",
            "%shift = arith.constant 3 : i32",
            "%y = arith.shrui %x, %shift : i32",
            "%z = arith.trunci %y : i32 to i8",
        ]
        if element in INTEGERS:
            lines.append(conversion("i8", element).replace("%a", "%z"))
        else:
            lines += [
                "%f = arith.sitofp %z : i8 to f32",
                "%scale = arith.constant 0.00713 : f32",
                "%g = arith.mulf %f, %scale : f32",
                conversion("f32", element).replace("%a", "%g"),
            ]
        tensor = self.elementwise(shape, element, [], "\n".join(lines))
        if self.random.random() < 0.5:
            return tensor
        return self.define(shape, element, f"bufferization.alloc_tensor() copy({tensor.name}) : $")

    def shape(self, rank, others=1):
        while True:
            shape = tuple(self.random.choice([*self.sizes, 1, 2]) for _ in range(rank))
            if math.prod(shape) * others <= max(MAX_ELEMENTS, others):
                return shape

    def find(self, shape, element):
        known = [t for t in self.tensors if (t.shape, t.element) == (tuple(shape), element)]
        return self.random.choice(known) if known else self.noise(shape, element)

    def some(self, loops):
        return self.random.sample(loops, self.random.randint(max(len(loops) - 1, 0), len(loops)))

    def unary(self, x):
        if x.element in FLOATS and self.random.random() < 0.7:
            op = self.random.choice(["sin", "cos", "tanh", "exp", "log", "sqrt"])
            body = f"%r = math.{op} %a : {x.element}"
            if op in ("exp", "log", "sqrt"):
                body = f"""{constant("%two", x.element, 2)}
                    %t = math.tanh %a : {x.element}
                    %u = arith.addf %t, %two : {x.element}
                    %r = math.{op} %u : {x.element}"""
            return self.elementwise(x.shape, x.element, [(x, whole(x.shape))], body)
        choices = INTEGERS if x.element in INTEGERS else [*FLOATS, COMPLEX]
        target = self.random.choice(choices + (FLOATS if x.element in ("i1", "i8") else []))
        body = conversion(x.element, target)
        return self.elementwise(x.shape, target, [(x, whole(x.shape))], body)

    def binary(self, x):
        """With a transpose and broadcasts."""
        extents = x.shape + self.shape(len(x.shape) < 3 and self.random.random() < 0.3, size(x))
        order = whole(extents)
        if self.random.random() < 0.3:
            self.random.shuffle(order)
        other = self.some(order) if self.random.random() < 0.5 else order
        y = self.find([extents[i] for i in other], x.element)
        body = f"%r = {self.random.choice(binary_ops(x.element))} %a, %b : {x.element}"
        shape = tuple(extents[i] for i in order)
        reuses = shape == x.shape and self.random.random() < 0.3
        output = x if reuses else self.empty(shape, x.element)
        return self.generic(len(order), [(x, whole(x.shape)), (y, other)], [(output, order)], body)

    def divide(self, x):
        """Only the branch keeps this from a division by zero."""
        if x.element not in ("i32", "i64"):
            return self.unary(x)
        op = self.random.choice(["divsi", "remsi", "divui"])
        body = f"""{constant("%zero", x.element, 0)}
            %ok = arith.cmpi sgt, %b, %zero : {x.element}
            %r = scf.if %ok -> {x.element} {{
              %q = arith.{op} %a, %b : {x.element}
              scf.yield %q : {x.element}
            }} else {{
              scf.yield %a : {x.element}
            }}"""
        other = self.some(whole(x.shape))
        y = self.noise([x.shape[i] for i in other], x.element)
        return self.elementwise(x.shape, x.element, [(x, whole(x.shape)), (y, other)], body)

    def reduce(self, x):
        kept = self.random.sample(whole(x.shape), self.random.randint(0, len(x.shape)))
        shape = [x.shape[i] for i in kept]
        ops = [op for op in binary_ops(x.element) if op not in ("arith.mulf", "complex.mul")]
        outputs = [(self.filled(shape, x.element), kept)]
        body = f"%r = {self.random.choice(ops)} %o, %a : {x.element}"
        if x.element == "i32" and x.shape and self.random.random() < 0.5:
            outputs.append((self.filled(shape, "i32"), kept))
            body += f"""
                %i = linalg.index {self.random.randrange(len(x.shape))} : index
                %j = arith.index_cast %i : index to i32
                %more = arith.cmpi sgt, %a, %o : i32
                %r2 = arith.select %more, %j, %o2 : i32"""
        return self.generic(len(x.shape), [(x, whole(x.shape))], outputs, body)

    def contract(self, x):
        extents = x.shape + self.shape(len(x.shape) < 4 and self.random.random() < 0.8)
        own, added = whole(x.shape), whole(extents)[len(x.shape) :]
        summed = self.random.sample(own, min(len(own), self.random.choice([1, 1, 2])))
        kept = [i for i in own if i not in summed]
        other = summed + added + kept[: self.random.random() < 0.2]
        kept += added
        for loops in (other, kept):
            if self.random.random() < 0.5:
                self.random.shuffle(loops)
        if max(math.prod(extents[i] for i in loops) for loops in (other, kept)) > MAX_ELEMENTS:
            return self.reduce(x)
        y = self.find([extents[i] for i in other], x.element)
        output = self.filled([extents[i] for i in kept], x.element)
        add = binary_ops(x.element)[0]
        multiply = add.replace("add", "mul")
        body = f"%m = {multiply} %a, %b : {x.element}\n%r = {add} %o, %m : {x.element}"
        return self.generic(len(extents), [(x, own), (y, other)], [(output, kept)], body)

    def convolve(self, x):
        if len(x.shape) != 3 or x.element not in FLOATS:
            return self.contract(x)
        batch, width, channels = x.shape
        window, stride = self.random.randint(1, min(width, 3)), self.random.randint(1, 2)
        if self.random.random() < 0.5:
            op, kernel = "pooling_nwc_max", self.empty([window], x.element)
        else:
            filters = self.shape(1, batch * width)[0]
            op, kernel = "conv_1d_nwc_wcf", self.noise([window, channels, filters], x.element)
            channels = filters
        output = self.filled([batch, (width - window) // stride + 1, channels], x.element)
        text = (
            f"linalg.{op} {{dilations = dense<1> : tensor<1xi64>, "
            f"strides = dense<{stride}> : tensor<1xi64>}} {self.operands('ins', [x, kernel])} "
            f"outs({output.name} : $) -> $"
        )
        return self.define(output.shape, x.element, text)

    def window(self, x, shape, strides):
        offsets = [
            self.random.randint(0, extent - (count - 1) * stride - 1)
            for extent, count, stride in zip(x.shape, shape, strides, strict=True)
        ]
        return f"{offsets} [{', '.join(map(self.size, shape))}] {strides}"

    def slice(self, x, shape=None, strides=None):
        if shape is None:
            strides = [self.random.choice([1, 1, 1, 2, 3, 9]) for _ in x.shape]
            most = [(n - 1) // stride + 1 for n, stride in zip(x.shape, strides, strict=True)]
            shape = [max(n - self.random.randint(0, 2), 1) for n in most]
        text = (
            f"tensor.extract_slice {x.name}{self.window(x, shape, strides)} : {self.type(x)} to $"
        )
        return self.define(shape, x.element, text)

    def stencil(self, x):
        """Combines two windows, and may put the result back."""
        shape, ones = [max(n - 2, 1) for n in x.shape], [1] * len(x.shape)
        inputs = [(self.slice(x, shape, ones), whole(shape)) for _ in range(2)]
        body = f"%r = {self.random.choice(binary_ops(x.element))} %a, %b : {x.element}"
        result = self.elementwise(shape, x.element, inputs, body)
        if self.random.random() < 0.5:
            return result
        place = f"{x.name}{self.window(x, shape, ones)}"
        text = f"tensor.insert_slice {result.name} into {place} : {self.type(result)} into $"
        return self.define(x.shape, x.element, text)

    def pad(self, x):
        low, high = ([self.random.randint(0, 2) for _ in x.shape] for _ in range(2))
        shape = [sum(sizes) for sizes in zip(low, x.shape, high, strict=True)]
        if not shape or self.dynamic & {*shape, *x.shape}:
            return self.slice(x)
        arguments = ", ".join(f"%i{i}: index" for i in whole(shape))
        text = f"""tensor.pad {x.name} low{low} high{high} {{
            ^bb0({arguments}):
              {constant("%padding", x.element, 1)}
              tensor.yield %padding : {x.element}
            }} : {self.type(x)} to $"""
        return self.define(shape, x.element, text)

    def reshape(self, x):
        divisors = [d for d in range(1, size(x) + 1) if size(x) % d == 0]
        rows = self.random.choice(divisors)
        shape = [rows, size(x) // rows]
        if not x.shape or self.dynamic & {*shape, *x.shape, size(x)}:
            return self.unary(x)
        if len(x.shape) > 1:
            text = f"tensor.collapse_shape {x.name} [{whole(x.shape)}] : {self.type(x)} into $"
            return self.define([size(x)], x.element, text)
        text = f"tensor.expand_shape {x.name} [[0, 1]] output_shape {shape} : {self.type(x)} into $"
        return self.define(shape, x.element, text)

    def gather(self, x):
        """Reads along one dimension in reverse, at random, or rotated as JAX writes it."""
        if not x.shape:
            return self.unary(x)
        dim = self.random.randrange(len(x.shape))
        extent = x.shape[dim]
        cut = self.random.randrange(extent)

        def read(result, index):
            indices = ", ".join(index if i == dim else f"%i{i}" for i in whole(x.shape))
            return f"{result} = tensor.extract {x.name}[{indices}] : {self.type(x)}"

        body = "".join(f"%i{i} = linalg.index {i} : index\n" for i in whole(x.shape))
        body += self.random.choice(
            [
                f"%j = arith.subi {self.index(extent - 1)}, %i{dim} : index\n{read('%r', '%j')}",
                f"""%square = arith.muli %i{dim}, %i{self.random.randrange(len(x.shape))} : index
                %j = arith.remui %square, {self.index(extent)} : index\n{read("%r", "%j")}""",
                f"""%first = arith.cmpi ult, %i{dim}, {self.index(cut)} : index
                %r = scf.if %first -> {x.element} {{
                  %j = arith.addi %i{dim}, {self.index(extent - cut)} : index
                  {read("%e", "%j")}
                  scf.yield %e : {x.element}
                }} else {{
                  %j = arith.subi %i{dim}, {self.index(cut)} : index
                  {read("%e", "%j")}
                  scf.yield %e : {x.element}
                }}""",
            ]
        )
        return self.elementwise(x.shape, x.element, [], body)

    def loop(self, x):
        """Adds something invariant to what it carries, perhaps never."""
        bounds = [self.index(0), self.name(), self.index(1)]
        trips = self.index(self.random.choice([0, 1, 3]))
        self.lines.append(f"{bounds[1]} = func.call @opaque({trips}) : (index) -> index")
        carried = Tensor(self.name(), x.shape, x.element)
        text = f"scf.for {self.name()} = {bounds[0]} to {bounds[1]} step {bounds[2]} "
        text += f"iter_args({carried.name} = {x.name}) -> $ {{"
        result = self.define(x.shape, x.element, text)
        inputs = [(self.gather(t) if t.shape else t, whole(x.shape)) for t in (carried, x)]
        body = f"%r = {binary_ops(x.element)[0]} %a, %b : {x.element}"
        added = self.elementwise(x.shape, x.element, inputs, body)
        self.lines.append(f"scf.yield {added.name} : {self.type(x)}\n}}")
        return result

    def digest(self, x):
        """Prints a hash of all bits, a weighted sum and the sum of magnitudes."""
        zero, one, real = self.index(0), self.index(1), self.name()
        self.lines.append(f"{real} = arith.constant 0.0 : f64")
        word = self.name()
        self.lines.append(f"{word} = arith.constant 0 : i64")
        state, results, indices = [word, real, real], [], []
        for extent in (1, *x.shape):
            bound, index, result = self.index(extent), self.name(), self.name()
            inner = [self.name() for _ in state]
            carried = ", ".join(f"{a} = {b}" for a, b in zip(inner, state, strict=True))
            self.lines.append(
                f"{result}:3 = scf.for {index} = {zero} to {bound} step {one} "
                f"iter_args({carried}) -> (i64, f64, f64) {{"
            )
            state = inner
            results.append(f"{result}#0, {result}#1, {result}#2")
            indices.append(index)
        self.lines.append(
            f"%a = tensor.extract {x.name}[{', '.join(indices[1:])}] : {self.type(x)}"
        )
        if x.element in INTEGERS:
            self.lines += [conversion(x.element, "i64"), "%d = arith.sitofp %r : i64 to f64"]
            self.lines.append("%bits = arith.addi %r, %r : i64")
        else:
            self.lines.append(conversion(x.element, "f64").replace("%r", "%d"))
            self.lines.append("%bits = arith.bitcast %d : f64 to i64")
        self.lines.append(f"""%prime = arith.constant 1099511628211 : i64
            %mixed = arith.muli {state[0]}, %prime : i64
            %hash = arith.addi %mixed, %bits : i64
            %decay = arith.constant 0.999 : f64
            %decayed = arith.mulf {state[1]}, %decay : f64
            %sum = arith.addf %decayed, %d : f64
            %one = arith.constant 1.0 : f64
            %magnitude = math.absf %d : f64
            %least = arith.addf %magnitude, %one : f64
            %size = arith.addf {state[2]}, %least : f64""")
        for yielded in ["%hash, %sum, %size", *reversed(results[1:])]:
            self.lines.append(f"scf.yield {yielded} : i64, f64, f64\n}}")
        self.lines.append(f"func.call @digest({results[0]}) : (i64, f64, f64) -> ()")

    def generate(self, name):
        element = self.random.choice([*FLOATS, *FLOATS, *INTEGERS, COMPLEX])
        self.tensors.append(self.noise(self.shape(self.random.choice([1, 2, 2, 3, 3])), element))
        steps = [self.unary, self.binary, self.binary, self.divide, self.reduce, self.contract]
        steps += [self.convolve, self.slice, self.stencil, self.pad, self.reshape, self.gather]
        for _ in range(self.random.randint(1, 5)):
            step = self.random.choice([*steps, self.loop])
            self.tensors.append(step(self.random.choice(self.tensors[-1:] * 3 + self.tensors)))
        if self.random.random() < 0.3:
            self.digest(self.random.choice(self.tensors))
        self.digest(self.tensors[-1])
        body = "\n".join(self.lines)
        return f"func.func private @{name}() attributes {{no_inline}} {{\n{body}\nreturn\n}}"


def whole(shape):
    return list(range(len(shape)))


def size(tensor):
    return math.prod(tensor.shape)


def module(seeds):
    """A program that runs the function of each seed."""
    calls = "".join(f"  call @seed{seed}() : () -> ()\n" for seed in seeds)
    functions = "\n".join(Program(seed).generate(f"seed{seed}") for seed in seeds)
    return f"{helpers()}\n{functions}\nfunc.func @main() {{\n{calls}  return\n}}\n"
