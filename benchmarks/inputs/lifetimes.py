"""Programs on buffers with given lifetimes."""

import random

Buffer = tuple[int, int, int]  # The first time alive, the first time dead, and the bytes.
UNIT = 1024


def tiling(count: int, seed: int) -> list[Buffer]:
    """Cuts a rectangle of time and bytes into pieces, so that a packing without gaps exists."""
    choose = random.Random(seed)
    pieces = [(0, 1024, 1024)]
    while len(pieces) < count:
        weights = [(end - begin) * size for begin, end, size in pieces]
        begin, end, size = pieces.pop(choose.choices(range(len(pieces)), weights)[0])
        if choose.random() < 0.5 and end - begin > 1:
            middle = choose.randrange(begin + 1, end)
            pieces += [(begin, middle, size), (middle, end, size)]
        elif size > 1:
            part = choose.randrange(1, size)
            pieces += [(begin, end, part), (begin, end, size - part)]
        else:
            pieces.append((begin, end, size))
    choose.shuffle(pieces)
    return [(begin, end, size * UNIT) for begin, end, size in pieces]


def training(count: int, seed: int) -> list[Buffer]:
    """A forward and a backward pass. One forward buffer in five lives until its gradient."""
    choose = random.Random(seed)
    buffers = []
    for time in range(count):
        is_kept = time < count // 2 and choose.random() < 0.2
        end = count - time if is_kept else time + choose.randint(2, 6)
        buffers.append((time, end, choose.choice([1, 4, 16, 48, 64, 192]) * UNIT))
    return buffers


def program(buffers: list[Buffer]) -> str:
    """Touches each buffer when it is born and when it dies."""
    events = [(begin, True, i) for i, (begin, _, _) in enumerate(buffers)]
    events += [(end, False, i) for i, (_, end, _) in enumerate(buffers)]
    lines = []
    for _, is_birth, i in sorted(events):
        buffer = f"%b{i}[%at] : memref<{buffers[i][2]}xi8>"
        if is_birth:
            lines.append(f"%b{i} = memref.alloc() : memref<{buffers[i][2]}xi8>")
        lines.append(f"memref.store %x, {buffer}")
    return "func.func @f(%x: i8, %at: index) {\n" + "\n".join(lines) + "\nreturn\n}\n"
