"""Usage: compare_sources LIST [CHECKOUT]. Fails unless CMake compiles just the files of LIST.

LIST comes from sources.bzl. The tests' own sources are not compared.
"""

import os
import re
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

CALL = re.compile(r"^\s*(\w+)\(([^()]*)\)", re.MULTILINE)
SOURCE = re.compile(r"[\w./-]+\.(c|cpp)")

# A target's name, and the folder whose CMakeLists.txt declares it.
Target = tuple[str, Path]


def read_cmake(folder: Path) -> Iterator[tuple[Path, Target]]:
    """Yields each source of `folder`, and of the folders that it adds."""
    text = re.sub(r"#.*", "", (folder / "CMakeLists.txt").read_text())
    for command, arguments in CALL.findall(text):
        words = arguments.split()
        if command == "add_subdirectory" and words[0] != "tests":
            yield from read_cmake(folder / words[0])
        elif command.startswith("add_"):
            for word in filter(SOURCE.fullmatch, words):
                yield folder / word, (words[0], folder)


def advice(path: Path, bazel: dict[Path, str], cmake: dict[Path, Target]) -> str:
    peers = Counter(cmake[peer] for peer in cmake if bazel.get(peer) == bazel[path])
    if peers:
        name, folder = peers.most_common(1)[0][0]
        return f"add {os.path.relpath(path, folder)} to {name} in {folder / 'CMakeLists.txt'}"
    folder = Path(bazel[path].removeprefix("//").partition(":")[0])
    text = f"list {os.path.relpath(path, folder)} in a library of {folder / 'CMakeLists.txt'}"
    if all(known != folder for _, known in cmake.values()):
        text += f", and add_subdirectory({folder.name}) in {folder.parent / 'CMakeLists.txt'}"
    return text


def problems(bazel: dict[Path, str], cmake: dict[Path, Target]) -> Iterator[str]:
    for path in sorted(bazel.keys() - cmake.keys()):
        yield f"only Bazel compiles {path}, in {bazel[path]}: {advice(path, bazel, cmake)}"
    for path in sorted(cmake.keys() - bazel.keys()):
        name, folder = cmake[path]
        yield (
            f"only CMake compiles {path}: remove it from {name} in {folder / 'CMakeLists.txt'}, "
            "or add it to a Bazel target that //tests/cmake:bazel_sources reaches"
        )


def main() -> int:
    rows = map(str.split, Path(sys.argv[1]).read_text().splitlines())
    bazel = {Path(path): label for path, label in rows}
    # Bazel runs this through a link into the checkout.
    os.chdir(sys.argv[2] if len(sys.argv) > 2 else Path(__file__).resolve().parents[2])
    found = list(problems(bazel, dict(read_cmake(Path()))))
    for problem in found:
        print(problem)
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
