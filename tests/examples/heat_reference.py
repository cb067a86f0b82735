"""Prints what examples/heat.mlir should, given its limit on steps."""

import sys
from functools import reduce
from operator import add

SIDE = 32


def step(plate):
    def cell(r, c):
        if not (0 < r < SIDE - 1 and 0 < c < SIDE - 1):
            return plate[r][c]
        return ((plate[r - 1][c] + plate[r + 1][c]) + (plate[r][c - 1] + plate[r][c + 1])) / 4

    return [[cell(r, c) for c in range(SIDE)] for r in range(SIDE)]


def total(plate):
    # sum() compensates for rounding, which the example does not.
    return reduce(add, (cell for row in plate for cell in row))


plate = [[100.0 if row == 0 else 0.0] * SIDE for row in range(SIDE)]
steps, heat, gain = 0, 0.0, 100.0
while steps < int(sys.argv[1]) and gain > 0.01:
    gain, heat = total(plate) - heat, total(plate)
    plate, steps = step(plate), steps + 1
print(steps, plate[16][16], total(plate), sep="\n")
