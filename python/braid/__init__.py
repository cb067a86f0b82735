"""Transforms and compiles MLIR programs with Braid, and calls them on NumPy arrays."""

import os
from collections.abc import Iterable, Iterator

from . import _native
from ._errors import CompileError, CompileWarning, Diagnostic, Error, ExecutionError
from ._errors import report as _report
from ._functions import Function
from ._functions import Parameter as _Parameter

__all__ = [
    "CompileError",
    "CompileWarning",
    "Diagnostic",
    "Error",
    "ExecutionError",
    "Function",
    "Module",
    "compile",
    "opt",
]
__version__: str = _native.version


class Module:
    """The functions of a compiled program, as attributes or by name. Iterating gives the names."""

    def __init__(self, library: _native.Library) -> None:
        # As attributes of the instance, they are found without a call of Python code.
        vars(self).update(
            (name, Function(library, index, name, [_Parameter(*raw) for raw in parameters]))
            for index, (name, parameters) in enumerate(library.functions())
        )

    def __getitem__(self, name: str) -> Function:
        function: Function = vars(self)[name]
        return function

    def __getattr__(self, name: str) -> Function:
        raise AttributeError(f"the program exports no function @{name}, only {list(self)}")

    def __iter__(self) -> Iterator[str]:
        return iter(vars(self))


def _encode(source: str | bytes) -> bytes:
    if not isinstance(source, str | bytes):
        raise TypeError(f"the source must be str or bytes, not {type(source).__name__}")
    return source.encode() if isinstance(source, str) else source


def opt(source: str | bytes, pipeline: str, *, name: str = "<string>") -> str:
    """Runs passes, such as `"braid-inline,cse"`, on MLIR text or bytecode, and returns text.

    `name` is the file name in locations.
    """
    output, diagnostics = _native.opt(_encode(source), name, pipeline)
    _report(diagnostics, failed=output is None)
    return output or ""


def compile(
    source: str | bytes,
    *,
    name: str = "<string>",
    entries: Iterable[str] = (),
    optimize: bool = True,
    fast_math: bool = False,
    plan_memory: bool = False,
    threads: int = 0,
    level: int = 3,
    shared_libs: Iterable[str | os.PathLike[str]] = (),
) -> Module:
    """Compiles MLIR text or bytecode for this CPU, as `braid-run` does with its flags.

    The module has the functions in `entries`, or else all public ones. `threads=0` means one for
    each core.
    """
    options = (
        f"optimize={optimize:d} fast-math={fast_math:d} plan-memory={plan_memory:d} "
        f"threads={threads:d} level={level:d}"
    )
    if isinstance(entries, str) or isinstance(shared_libs, str):
        raise TypeError("entries and shared_libs take a list, not one string")
    paths = [os.fspath(path) for path in shared_libs]
    library = _native.Library(_encode(source), name, options, list(entries), paths)
    module = Module(library)
    _report(library.diagnostics(), failed=not vars(module))
    return module
