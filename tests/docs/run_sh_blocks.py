"""Usage: run_sh_blocks.py [PAGE...] Runs the sh blocks of the README and the guides.

They call Bazel, so no Bazel test can run them. Each runs in the root of the checkout.
"""

import os
import subprocess
import sys
from pathlib import Path

from pages import ROOT, all_pages, is_guide, read_blocks


def main():
    failed = False
    seen = set()
    for page in [Path(name) for name in sys.argv[1:]] or filter(is_guide, all_pages()):
        for block in read_blocks(page):
            if block.language != "sh" or block.source or block.file or block.text in seen:
                continue
            seen.add(block.text)
            print(f"-- {os.path.relpath(page)}:{block.line}", flush=True)
            result = subprocess.run(
                ["bash", "-euxo", "pipefail", "-c", block.text],
                cwd=ROOT,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                text=True,
            )
            if result.returncode:
                print(f"{result.stdout}error: the block exited with status {result.returncode}")
                failed = True
    return failed


if __name__ == "__main__":
    sys.exit(main())
