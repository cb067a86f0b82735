"""Prints what braid-run does for these arguments, if the optimizer and threads do not change it."""

import subprocess
import sys

outputs = [
    subprocess.run(
        ["braid-run", *sys.argv[1:], flag], stdout=subprocess.PIPE, text=True, check=True
    ).stdout
    for flag in ("--no-optimize", "--threads=1", "--threads=3")
]
if len(set(outputs)) != 1:
    sys.exit("\n".join(outputs))
print(outputs[0], end="")
