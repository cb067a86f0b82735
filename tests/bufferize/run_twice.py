"""Runs a program through the whole pipeline, and after --braid-bufferize alone.

Prints the output if both runs agree on it, free what they allocate, and stay within the bounds.
Any other option goes to braid-run.
"""

import argparse
import re
import subprocess
import sys
import tempfile
from collections.abc import Sequence


def run(command: Sequence[str], text: str = "") -> subprocess.CompletedProcess[str]:
    result = subprocess.run(command, input=text, capture_output=True, text=True, check=False)
    if result.returncode:
        sys.exit(f"{' '.join(command)} failed:\n{result.stdout}{result.stderr}")
    return result


def check_counts(way: str, report: str, args: argparse.Namespace, returned: int) -> None:
    counts = {name: int(count) for name, count in re.findall(r"^(\w+): (\d+)$", report, re.M)}
    allocations, copies = map(int, args.at_most.split(","))
    if counts["allocations"] > allocations or counts["copies"] > copies:
        sys.exit(f"{way}: over {allocations} allocations or {copies} copies: {counts}")
    if counts["allocations"] - counts["frees"] != args.kept + returned:
        sys.exit(f"{way}: {args.kept + returned} buffers should be left: {counts}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("file")
    parser.add_argument("--at-most", required=True, metavar="ALLOCATIONS,COPIES")
    parser.add_argument("--kept", type=int, default=0, help="buffers that must not be freed")
    parser.add_argument("--input", default="", help="the program's standard input")
    args, options = parser.parse_known_args()
    # The counts tell a leak from a buffer that is returned or kept, which a sanitizer cannot.
    runner = ["env", "LSAN_OPTIONS=detect_leaks=0", "braid-run", "--stats", *options]

    whole = run([*runner, args.file], args.input)
    with tempfile.NamedTemporaryFile() as buffers:
        run(["braid-opt", args.file, "--braid-bufferize", "-o", buffers.name])
        alone = run([*runner, buffers.name, "--no-pipeline"], args.input)
    print(whole.stdout, end="")
    if whole.stdout != alone.stdout:
        sys.exit(f"the pipeline gives\n{whole.stdout}but the bufferizer alone\n{alone.stdout}")
    check_counts("the pipeline", whole.stderr, args, returned=0)
    # braid-run frees a result that is a tensor, and leaves one that is a memref.
    check_counts("the bufferizer alone", alone.stderr, args, alone.stdout.count("dense<"))


if __name__ == "__main__":
    main()
