"""Usage: check_examples PAGE... Parses each MLIR block, and runs each console block.

A console block finds the MLIR block before it under the file name that it uses.
"""

import re
import subprocess
import sys
from pathlib import Path


def check_syntax(code):
    """Most blocks are fragments, so undeclared values are fine. One more shows the end was met."""
    aliases = re.compile(r"^[!#].*\n", re.M)
    text = "".join(aliases.findall(code)) + "func.func @page() {\n" + aliases.sub("", code)
    text += '"builtin.unrealized_conversion_cast"(%end_of_page) : (i1) -> ()\n}\n'
    log = subprocess.run(
        ["braid-opt", "--allow-unregistered-dialect"], input=text, capture_output=True, text=True
    ).stderr
    errors = set(re.findall(r"error: (.*)", log))
    assert errors == {"use of undeclared SSA value name"}, f"{code}\n{log}"


def check_console(block, program):
    command, expected = block.removeprefix("$ ").split("\n", 1)
    Path(re.search(r"\w+\.mlir", command)[0]).write_text(program)
    found = subprocess.run(command, shell=True, stdout=subprocess.PIPE, text=True).stdout
    assert found == expected, f"{command}\nprinted:\n{found}but the page says:\n{expected}"


counts = {"mlir": 0, "console": 0}
for page in sys.argv[1:]:
    for kind, block in re.findall(r"```(mlir|console)\n(.*?)```", Path(page).read_text(), re.S):
        if kind == "mlir":
            program = block
            if "..." in block:
                continue
            check_syntax(block)
        else:
            check_console(block, program)
        counts[kind] += 1
assert all(counts.values()), f"found only {counts}"
