"""Functions of tasks around gpu ops, at any size. They are for transforming, not for running."""

from collections.abc import Callable, Iterator, Sequence

FILL = "gpu.memset %buffer, %value : memref<8xi32>, i32"
TOKEN = "!gpu.async.token"
TOKEN_VALUE = f"!async.value<{TOKEN}>"


def task(name: str, after: Sequence[str] = (), body: str = FILL) -> str:
    dependencies = f"[{', '.join(after)}] " if after else ""
    return f"{name} = async.execute {dependencies}{{\n{body}\nasync.yield\n}}"


def wait_for(token: str) -> str:
    return f"async.await {token} : !async.token"


def chain(size: int) -> Iterator[str]:
    """Each task depends on the one before."""
    for i in range(size):
        yield task(f"%t{i}", [f"%t{i - 1}"] if i else [])
    yield wait_for(f"%t{size - 1}")


def fanout(size: int) -> Iterator[str]:
    """All tasks depend on one."""
    yield task("%root")
    yield from (task(f"%t{i}", ["%root"]) for i in range(size))
    yield from (wait_for(f"%t{i}") for i in range(size))


def results(size: int) -> Iterator[str]:
    """One task yields many tokens, and each is used twice."""
    yield f"%t, %r:{size} = async.execute -> ({', '.join([TOKEN_VALUE] * size)}) {{"
    yield from (f"%g{i} = {FILL.replace('memset', 'memset async')}" for i in range(size))
    yield f"async.yield {', '.join(f'%g{i}' for i in range(size))} : {', '.join([TOKEN] * size)}"
    yield "}"
    for i in range(2 * size):
        yield f"%u{i} = async.await %r#{i // 2} : {TOKEN_VALUE}\ngpu.wait [%u{i}]"


def nested(size: int) -> Iterator[str]:
    """Each task starts and awaits the next."""
    yield from (f"%t{i} = async.execute {{" for i in range(size))
    for i in reversed(range(size)):
        yield from (FILL, "async.yield", "}", wait_for(f"%t{i}"))


def ladder(size: int) -> Iterator[str]:
    """Each rung is two empty tasks that join the rung before."""
    yield task("%root")
    rung = ["%root"]
    for i in range(size):
        previous, rung = rung, [f"%l{i}", f"%r{i}"]
        yield from (task(name, previous, body="") for name in rung)
    yield from map(wait_for, rung)


def make_module(shape: Callable[[int], Iterator[str]], size: int) -> str:
    head = "func.func @f(%buffer: memref<8xi32>, %value: i32) {"
    return "\n".join([head, *shape(size), "return", "}"])
