"""The array intrinsics, defined an element at a time."""

import ctypes
import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

Index = tuple[int, ...]


def indices(shape: Sequence[int]) -> Iterator[Index]:
    return itertools.product(*map(range, shape))


@dataclass(frozen=True)
class Array:
    """A scalar has shape (), and gives its value at any index."""

    shape: Index
    element: str
    at: dict[Index, Any]

    def __getitem__(self, index: Index) -> Any:
        return self.at[index if self.shape else ()]

    def flat(self) -> list[Any]:
        return [self[index] for index in indices(self.shape)]


def build(shape: Sequence[int], element: str, function: Callable[[Index], Any]) -> Array:
    return Array(tuple(shape), element, {index: function(index) for index in indices(shape)})


def without(index: Index, dim: int) -> Index:
    return index[:dim] + index[dim + 1 :]


def shift(array: Array, by: Array, dim: int, boundary: Array | None) -> Array:
    """Circular if there is no boundary."""

    def element(index: Index) -> Any:
        source = index[dim] + by[without(index, dim)]
        if boundary and not 0 <= source < array.shape[dim]:
            return boundary[without(index, dim)]
        return array[(*index[:dim], source % array.shape[dim], *index[dim + 1 :])]

    return build(array.shape, array.element, element)


def pack(array: Array, mask: Array, vector: Array | None) -> Array:
    values = [array[index] for index in indices(array.shape) if mask[index]]
    values += vector.flat()[len(values) :] if vector else []
    return build([len(values)], array.element, lambda index: values[index[0]])


def unpack(vector: Array, mask: Array, field: Array) -> Array:
    values = iter(vector.flat())
    return build(mask.shape, field.element, lambda i: next(values) if mask[i] else field[i])


def reshape(source: Array, shape: Index, pad: Array | None, order: Sequence[int]) -> Array:
    values = itertools.chain(source.flat(), itertools.cycle(pad.flat() if pad else []))
    places = sorted(indices(shape), key=lambda index: [index[dim] for dim in order])
    return Array(shape, source.element, {place: next(values) for place in places})


def spread(source: Array, copies: int, dim: int) -> Array:
    shape = (*source.shape[:dim], max(copies, 0), *source.shape[dim:])
    return build(shape, source.element, lambda index: source[without(index, dim)])


def transpose(matrix: Array) -> Array:
    return build(matrix.shape[::-1], matrix.element, lambda index: matrix[index[::-1]])


def integer_range(element: str) -> range | None:
    if element == "i1" or element[0] not in "iu":
        return None
    bits = 64 if element == "index" else int(element.lstrip("ui"))
    return range(1 << bits) if element[0] == "u" else range(-1 << bits - 1, 1 << bits - 1)


def matmul(lhs: Array, rhs: Array) -> Array:
    split = len(lhs.shape) - 1

    def element(index: Index) -> Any:
        row, column = index[:split], index[split:]
        total = sum(lhs[(*row, k)] * rhs[(k, *column)] for k in range(rhs.shape[0]))
        if values := integer_range(lhs.element):
            return (total - values.start) % (values.stop - values.start) + values.start
        return total > 0 if lhs.element == "i1" else total

    return build(lhs.shape[:-1] + rhs.shape[1:], lhs.element, element)


def bessel(name: str, x: Array, first: int, last: int) -> Array:
    """Asks libm for each order on its own."""
    prototype = ctypes.CFUNCTYPE(ctypes.c_double, ctypes.c_int, ctypes.c_double)
    function = prototype((name, ctypes.CDLL("libm.so.6")))

    def element(index: Index) -> float:
        value: float = function(first + index[0], x[()])
        overflows = x.element == "f32" and abs(value) > 3.4028235e38
        return math.copysign(math.inf, value) if overflows else value

    return build([max(last - first + 1, 0)], x.element, element)
