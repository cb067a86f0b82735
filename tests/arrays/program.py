"""Writes array ops and their operands as MLIR, in random layouts."""

import math
import random
from collections.abc import Sequence
from typing import Any

from model import Array, Index, build, indices, integer_range


def draw(rng: random.Random, shape: Sequence[int], element: str) -> Array:
    """Floats are small whole numbers, so that sums of products are exact."""
    density = rng.choice([0, 0.1, 0.5, 0.5, 0.9, 1])

    def value(_: Index) -> Any:
        if values := integer_range(element):
            return rng.randrange(values.start, values.stop)
        if element.startswith("complex"):
            return complex(rng.randint(-99, 99), rng.randint(-99, 99))
        return rng.random() < density if element == "i1" else float(rng.randint(-99, 99))

    return build(shape, element, value)


def literal(value: Any) -> str:
    if isinstance(value, complex):
        return f"({value.real}, {value.imag})"
    return f"{value:.17e}" if isinstance(value, float) else str(value).lower()


def dense(array: Array) -> str:
    def nest(index: Index) -> str:
        if len(index) == len(array.shape):
            return literal(array[index])
        return f"[{', '.join(nest((*index, i)) for i in range(array.shape[len(index)]))}]"

    return f"dense<{nest(()) if array.at else ''}>"


def shaped(shape: Sequence[int | str], element: str) -> str:
    return "x".join([*map(str, shape), element])


class Program:
    """A `main` that returns one array for each op."""

    def __init__(self, rng: random.Random, on_buffers: bool) -> None:
        self.rng = rng
        self.on_buffers = on_buffers
        self.globals: list[str] = []
        self.body: list[str] = []
        self.types: dict[str, str] = {}
        self.results: list[str] = []

    def define(self, text: str, type_: str) -> str:
        name = f"%v{len(self.body)}"
        self.body.append(f"{name} = {text}")
        self.types[name] = type_
        return name

    def scalar(self, value: Any, element: str = "index") -> str:
        if isinstance(value, complex):
            parts = (f"{part} : {element[8:-1]}" for part in (value.real, value.imag))
            return self.define(f"complex.constant [{', '.join(parts)}] : {element}", element)
        suffix = "" if element == "i1" else f" : {element}"
        return self.define(f"arith.constant {literal(value)}{suffix}", element)

    def hide_sizes(self, shape: Index) -> list[int | str]:
        return [self.rng.choice([size, "?"]) for size in shape]

    def tensor(self, array: Array) -> str:
        """A constant, or a strided slice of a larger one."""
        rng, whole = self.rng, array
        type_ = f"tensor<{shaped(array.shape, array.element)}>"
        offsets = [rng.randint(0, 1) for _ in array.shape]
        steps = [rng.choice([1, 1, 2]) for _ in array.shape]
        if array.shape and rng.random() < 0.5:
            sizes = [o + n * s + 1 for o, n, s in zip(offsets, array.shape, steps, strict=True)]
            whole = draw(rng, sizes, array.element)
            for index, value in array.at.items():
                place = tuple(o + i * s for o, i, s in zip(offsets, index, steps, strict=True))
                whole.at[place] = value
        whole_type = f"tensor<{shaped(whole.shape, whole.element)}>"
        name = self.define(f"arith.constant {dense(whole)} : {whole_type}", whole_type)
        if whole is not array:
            window = f"{offsets} {list(array.shape)} {steps}"
            text = f"tensor.extract_slice {name}{window} : {whole_type} to {type_}"
            name = self.define(text, type_)
        hidden = f"tensor<{shaped(self.hide_sizes(array.shape), array.element)}>"
        return self.define(f"tensor.cast {name} : {type_} to {hidden}", hidden)

    def buffer(self, array: Array, is_output: bool) -> tuple[str, str, Array]:
        """A view whose dimensions may be permuted, spaced and reversed.

        Returns it, the memory under it, and what that holds once `array` is in the view.
        """
        rng, rank = self.rng, len(array.shape)
        is_plain = rng.random() < 0.4
        dims = list(range(rank))[::-1] if is_plain else rng.sample(range(rank), rank)
        strides, span, offset = [0] * rank, 1, 1
        for dim in dims:
            step = 1 if is_plain else rng.choice([1, 1, 1, 2, -1])
            strides[dim] = span * step
            offset += span * max(array.shape[dim] - 1, 0) * (step < 0)
            span = span * abs(step) * max(array.shape[dim], 1) + (
                not is_plain and rng.randint(0, 1)
            )

        before = draw(rng, [span + 2], array.element)
        after = Array(before.shape, before.element, dict(before.at))
        for index in indices(array.shape):
            after.at[(offset + math.sumprod(index, strides),)] = array[index]
        flat = f"memref<{shaped(before.shape, array.element)}>"
        symbol = f"@g{len(self.globals)}"
        contents = dense(before if is_output else after)
        self.globals.append(f"memref.global {symbol} : {flat} = {contents}")
        memory = self.define(f"memref.get_global {symbol} : {flat}", flat)

        def view_type(shape: Sequence[int | str], steps: Sequence[int | str]) -> str:
            layout = f"strided<[{', '.join(map(str, steps))}], offset: {offset}>"
            return f"memref<{shaped(shape, array.element)}, {layout}>"

        exact = view_type(array.shape, strides)
        layout = f"offset: [{offset}], sizes: {list(array.shape)}, strides: {strides}"
        view = self.define(
            f"memref.reinterpret_cast {memory} to {layout} : {flat} to {exact}", exact
        )
        hidden = view_type(self.hide_sizes(array.shape), self.hide_sizes(tuple(strides)))
        return self.define(f"memref.cast {view} : {exact} to {hidden}", hidden), memory, after

    def operand(self, array: Array) -> str:
        # Only a shaped constant can be unsigned.
        if not array.shape and array.element[0] != "u" and self.rng.random() < 0.8:
            return self.scalar(array[()], array.element)
        return self.buffer(array, is_output=False)[0] if self.on_buffers else self.tensor(array)

    def add(self, text: str, result: Array) -> Array:
        """Adds the op `text`, which gives `result`, and returns what `main` must print for it."""
        if self.on_buffers:
            view, name, result = self.buffer(result, is_output=True)
            text += f" into {view}"
        words = text.translate(str.maketrans("[],", "   ")).split()
        text += f" : ({', '.join(self.types[word] for word in words if word[0] == '%')}) -> "
        if self.on_buffers:
            self.body.append(text + "()")
        else:
            type_ = f"tensor<{shaped(self.hide_sizes(result.shape), result.element)}>"
            name = self.define(text + type_, type_)
        self.results.append(name)
        return result

    def __str__(self) -> str:
        types = ", ".join(self.types[name] for name in self.results)
        lines = [*self.globals, f"func.func @main() -> ({types}) {{", *self.body]
        return "\n".join([*lines, f"return {', '.join(self.results)} : {types}", "}"])
