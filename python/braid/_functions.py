"""Passes NumPy arrays to compiled functions."""

import re
from typing import Any

import numpy as np

from . import _native
from ._errors import parse_failure

# The values of MlirBraidRole.
IN, IN_OUT, OUT, ALLOCATED, VIEW = range(5)


class Parameter:
    def __init__(
        self, role: int, type_: str, dtype: str, sizes: list[int] | None, strides: list[int] | None
    ) -> None:
        self.role = role
        self.type = type_
        self.dtype = np.dtype(dtype)
        self.is_number = sizes is None
        self.shape = tuple(sizes or ())
        self.strides = strides

    def has_shape(self, shape: tuple[int, ...]) -> bool:
        return shape == self.shape or (
            len(shape) == len(self.shape)
            and all(want < 0 or want == size for want, size in zip(self.shape, shape, strict=True))
        )

    def has_layout(self, array: Any) -> bool:
        flags = array.flags
        if self.strides is None or not array.size:
            return bool(flags.c_contiguous and flags.aligned)
        width = array.itemsize
        return bool(flags.aligned) and all(
            size == 1 or (step % width == 0 if want < 0 else step == want * width)
            for want, step, size in zip(self.strides, array.strides, array.shape, strict=True)
        )

    def has_bits_of(self, dtype: Any) -> bool:
        """MLIR's integers have no sign, and other packages' types are bits to NumPy."""
        kinds = dtype.kind + self.dtype.kind
        is_signless = not re.search(r"(^|[<x])si\d", self.type)
        is_foreign = dtype.isbuiltin == 2 or (dtype.kind == "V" and not dtype.names)
        return bool(
            dtype.itemsize == self.dtype.itemsize
            and dtype.isnative
            and ((kinds == "ui" and is_signless) or (self.dtype.kind == "V" and is_foreign))
        )

    def convert_type(self, value: Any) -> Any:
        array = np.asarray(value)
        if array.dtype == self.dtype:
            return array
        # Python's own numbers have no width to lose.
        is_plain = type(value) in (bool, int, float, complex, list, tuple)
        if not is_plain and self.has_bits_of(array.dtype):
            return array.view(self.dtype)
        if self.role == IN_OUT or self.dtype.kind == "V":
            raise TypeError(f"it holds {array.dtype}, and cannot be converted")
        ranks = {"b": 0, "i": 1, "u": 1, "f": 2, "c": 3}
        if is_plain and (
            not array.size or ranks.get(array.dtype.kind, 4) <= ranks[self.dtype.kind]
        ):
            converted = np.asarray(value, self.dtype)
            if self.dtype.kind in "iu" and not np.array_equal(converted, array):
                raise OverflowError(f"it has a value that does not fit in {self.dtype}")
            return converted
        if not np.can_cast(array.dtype, self.dtype):
            raise TypeError(f"it holds {array.dtype}, which {self.dtype} cannot represent")
        return array.astype(self.dtype)

    def convert(self, value: Any) -> Any:
        """Returns `value` itself, or a view of it, wherever the layout allows."""
        array = value
        if type(value) is not np.ndarray or value.dtype is not self.dtype:
            array = self.convert_type(value)
        if not self.has_shape(array.shape):
            raise ValueError(f"its shape is {array.shape}")
        if self.role == IN_OUT and not (isinstance(value, np.ndarray) and array.flags.writeable):
            raise TypeError("the function may write it, so it must be a writable NumPy array")
        if self.has_layout(array):
            return array
        if self.role == IN and self.has_layout(copy := np.array(array, order="C")):
            return copy
        raise ValueError(f"its strides are {array.strides}, in bytes, or it is not aligned")

    def finish(self, array: Any) -> Any:
        if self.role != OUT:
            return array.view(self.dtype)[..., 0]
        return array[()] if self.is_number else array


class Function:
    """A compiled function. It returns `None`, its one result, or a tuple of them."""

    def __init__(
        self, library: _native.Library, index: int, name: str, parameters: list[Parameter]
    ) -> None:
        self.__name__ = name
        self._library = library
        self._index = index
        self._arguments = [p for p in parameters if p.role < OUT]
        self._results = [p for p in parameters if p.role >= OUT]

    def __repr__(self) -> str:
        arguments, results = (
            ", ".join(p.type for p in ps) for ps in (self._arguments, self._results)
        )
        return f"<braid.Function {self.__name__}({arguments}) -> ({results})>"

    def __call__(self, *values: Any) -> Any:
        count = len(self._arguments)
        if len(values) != count:
            raise TypeError(f"@{self.__name__} takes {count} argument(s), but got {len(values)}")
        arrays: list[Any] = []
        for position, parameter in enumerate(self._arguments):
            try:
                arrays.append(parameter.convert(values[position]))
            except (TypeError, ValueError, OverflowError) as error:
                where = f"argument {position + 1} of @{self.__name__}, of type {parameter.type}"
                raise type(error)(f"{where}: {error}") from None
        for result in self._results:
            arrays.append(np.empty(result.shape, result.dtype) if result.role == OUT else None)
        if (failure := self._library.call(self._index, arrays)) is not None:
            raise parse_failure(failure)
        if len(self._results) == 1:
            return self._results[0].finish(arrays[-1])
        return tuple(map(Parameter.finish, self._results, arrays[count:])) or None
