"""Usage: check_examples PAGE FILE. Saves its program as FILE, and runs its console blocks."""

import re
import subprocess
import sys
from pathlib import Path

page = Path(sys.argv[1]).read_text()
Path(sys.argv[2]).write_text(re.search(r"```mlir\n(.*?)```", page, re.S)[1])
examples = re.findall(r"```console\n\$ (.*?)\n(.*?)```", page, re.S)
assert examples, "the page has no console block"
for command, expected in examples:
    found = subprocess.run(command, shell=True, stdout=subprocess.PIPE, text=True).stdout
    assert found == expected, f"{command}\nprinted:\n{found}but the page says:\n{expected}"
