"""Diagnostics, and the exceptions that carry them."""

import re
import warnings
from collections.abc import Iterable, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Diagnostic:
    """A message of the compiler or the program. Without a location, `file` is empty."""

    severity: str
    message: str
    file: str = ""
    line: int = 0
    column: int = 0

    def __str__(self) -> str:
        place = [self.file, *(str(number) for number in (self.line, self.column) if number)]
        return f"{':'.join(place) + ': ' if self.file else ''}{self.severity}: {self.message}"


class Error(Exception):
    """`diagnostics` has each error and the notes that follow it."""

    def __init__(self, diagnostics: Sequence[Diagnostic]) -> None:
        super().__init__(diagnostics)
        self.diagnostics = diagnostics

    def __str__(self) -> str:
        return "\n".join(map(str, self.diagnostics))


class CompileError(Error):
    """A program could not be parsed, transformed or compiled."""


class ExecutionError(Error):
    """A running program failed, as by an assertion."""


class CompileWarning(UserWarning):
    """A warning or a remark of a pass."""


def report(raw: Iterable[tuple[str, str, str, int, int]], *, failed: bool) -> None:
    # MLIR's note that quotes the whole op would bury the message.
    diagnostics = [Diagnostic(*d) for d in raw if not d[1].startswith("see current operation")]
    if failed:
        raise CompileError(diagnostics)
    for diagnostic in diagnostics:
        warnings.warn(str(diagnostic), CompileWarning, stacklevel=3)


def parse_failure(text: str) -> ExecutionError:
    """Reads a message of the runtime."""
    if found := re.match(r"(.*?):(\d+)(?::(\d+))?: error: (.*)", text, re.DOTALL):
        file, line, column, message = found.groups("0")
        return ExecutionError([Diagnostic("error", message, file, int(line), int(column))])
    return ExecutionError([Diagnostic("error", text.removeprefix("error: "))])
