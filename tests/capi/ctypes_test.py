"""Usage: ctypes_test LIBRARY PIPELINE FILE. Prints FILE after PIPELINE."""

import ctypes
import sys
from typing import Any


class Handle(ctypes.Structure):
    _fields_ = [("pointer", ctypes.c_void_p)]


class Text(ctypes.Structure):
    _fields_ = [("data", ctypes.POINTER(ctypes.c_char)), ("length", ctypes.c_size_t)]


class Status(ctypes.Structure):
    _fields_ = [("succeeded", ctypes.c_int8)]


library = ctypes.CDLL(sys.argv[1])


def call(result: Any, name: str, *arguments: object) -> Any:
    function = getattr(library, name)
    function.restype = result
    return function(*arguments)


def text(string: str) -> Text:
    data = ctypes.create_string_buffer(string.encode())
    return Text(data, len(data.value))


@ctypes.CFUNCTYPE(None, Text, ctypes.c_void_p)
def show(piece: Text, _: object) -> None:
    sys.stdout.buffer.write(piece.data[: piece.length])


registry = call(Handle, "mlirDialectRegistryCreate")
call(None, "mlirRegisterAllDialects", registry)
call(None, "mlirBraidRegisterDialects", registry)
call(None, "mlirBraidRegisterPasses")
context = call(Handle, "mlirContextCreateWithRegistry", registry, ctypes.c_bool(False))

module = call(Handle, "mlirModuleCreateParseFromFile", context, text(sys.argv[3]))
assert module.pointer
op = call(Handle, "mlirModuleGetOperation", module)
passes = call(Handle, "mlirPassManagerCreate", context)
top = call(Handle, "mlirPassManagerGetAsOpPassManager", passes)
assert call(Status, "mlirParsePassPipeline", top, text(sys.argv[2]), show, None).succeeded
assert call(Status, "mlirPassManagerRunOnOp", passes, op).succeeded
call(None, "mlirOperationPrint", op, show, None)
