"""Loops of kernel launches, each with its streams as a programmer would place them."""

from dataclasses import dataclass

ELEMENTS = 4096  # So few that several kernels fit on the device at once.
SHORT, LONG = 1, 40_000  # Rounds of arithmetic in a kernel.


@dataclass(frozen=True)
class Launch:
    to: int
    source: int
    stream: int = 0
    # The launches on other streams to wait for. A later one is that of the iteration before.
    after: tuple[int, ...] = ()


@dataclass(frozen=True)
class Shape:
    launches: list[Launch]
    rounds: int
    iterations: int

    @property
    def num_buffers(self) -> int:
        return 1 + max(launch.to for launch in self.launches)


def fan(readers: int) -> list[Launch]:
    writer = Launch(0, 0, after=tuple(range(2, readers + 1)))
    return [writer, Launch(1, 0), *(Launch(i, 0, i - 1, (0,)) for i in range(2, readers + 1))]


SHAPES = {
    "Two buffers in turn, short kernels": Shape([Launch(1, 0), Launch(0, 1)], SHORT, 4000),
    "One writer, then four readers, short kernels": Shape(fan(4), SHORT, 2000),
    "The same, long kernels": Shape(fan(4), LONG, 200),
    "Eight independent chains": Shape([Launch(i, i, i) for i in range(8)], LONG, 200),
    "A fan of eight short kernels": Shape(fan(8), SHORT, 1000),
}

BUFFER = "memref<?xi32>"

KERNEL = f"""
gpu.module @kernels {{
  gpu.func @step(%to: {BUFFER}, %from: {BUFFER}, %rounds: i32) kernel {{
    %block = gpu.block_id x
    %size = gpu.block_dim x
    %thread = gpu.thread_id x
    %start = arith.muli %block, %size : index
    %i = arith.addi %start, %thread : index
    %zero = arith.constant 0 : i32
    %one = arith.constant 1 : i32
    %three = arith.constant 3 : i32
    %first = memref.load %from[%i] : {BUFFER}
    %last = scf.for %round = %zero to %rounds step %one iter_args(%x = %first) -> i32 : i32 {{
      %tripled = arith.muli %x, %three : i32
      %next = arith.addi %tripled, %one : i32
      scf.yield %next : i32
    }}
    memref.store %last, %to[%i] : {BUFFER}
    gpu.return
  }}
}}"""


def program(shape: Shape) -> str:
    """`@main` takes the number of elements, and returns one of the last buffer."""
    buffers = [f"%b{i}" for i in range(shape.num_buffers)]
    lines = [
        f"module attributes {{gpu.container_module}} {{{KERNEL}",
        "func.func @main(%n: index) -> i32 {",
        *(f"%c{n} = arith.constant {n} : index" for n in (0, 1, 256)),
        f"%blocks = arith.constant {ELEMENTS // 256} : index",
        "%zero = arith.constant 0 : i32",
        f"%rounds = arith.constant {shape.rounds} : i32",
        *(
            f"{b} = gpu.alloc(%n) : {BUFFER}\ngpu.memset {b}, %zero : {BUFFER}, i32"
            for b in buffers
        ),
        f"affine.for %i = 0 to {shape.iterations} {{",
        *(
            "gpu.launch_func @kernels::@step blocks in (%blocks, %c1, %c1) "
            f"threads in (%c256, %c1, %c1) args({buffers[launch.to]} : {BUFFER}, "
            f"{buffers[launch.source]} : {BUFFER}, %rounds : i32)"
            for launch in shape.launches
        ),
        "}",
        f"%host = memref.alloca(%n) : {BUFFER}",
        f"gpu.memcpy %host, {buffers[-1]} : {BUFFER}, {BUFFER}",
        *(f"gpu.dealloc {b} : {BUFFER}" for b in buffers),
        f"%r = memref.load %host[%c0] : {BUFFER}",
        "return %r : i32\n}\n}",
    ]
    return "\n".join(lines)


def table(shape: Shape) -> str:
    """The same loop for `cuda_twin`."""
    rows = [(ELEMENTS, shape.rounds, shape.iterations, shape.num_buffers)]
    rest = [(x.to, x.source, x.stream, len(x.after), *x.after) for x in shape.launches]
    return "".join(" ".join(map(str, row)) + "\n" for row in [*rows, *rest])
