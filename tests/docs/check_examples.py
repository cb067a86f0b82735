"""Checks the blocks and the links of the manual's pages. README.md, in this folder, says how."""

import argparse
import os
import sys
from pathlib import Path

from command_checks import check_commands, check_mlir
from pages import all_pages
from text_checks import check_coverage, check_excerpts, check_links

CHECKS = {
    "text": [check_coverage, check_excerpts, check_links],
    "commands": [check_mlir, check_commands],
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pages", nargs="*", type=Path, help="the default is all of them")
    parser.add_argument("--only", choices=CHECKS, help="`text` needs no tools")
    options = parser.parse_args()
    checks = CHECKS[options.only] if options.only else CHECKS["text"] + CHECKS["commands"]

    failed = False
    for page in options.pages or all_pages():
        for check in checks:
            for line, message in check(page.absolute()):
                print(f"{os.path.relpath(page)}:{line}: {message}", flush=True)
                failed = True
    return failed


if __name__ == "__main__":
    sys.exit(main())
