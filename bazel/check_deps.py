"""Checks two rules on dependencies that the build would not notice.

Each C++ target depends directly on the owner of each upstream header that it includes. The prebuilt
MLIR shows all its headers through any label, so only a source build would fail.

No files of transforms/ include each other in a circle, where X.h and X.cpp count as one file.
"""

import graphlib
import json
import os
import re
import runpy
import subprocess
import sys
import tomllib
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

HEADERS = "third_party/llvm/headers.toml"
LABELS = "third_party/llvm/labels.bzl"
INCLUDE = re.compile(r'^\s*#\s*include\s*["<]((?:mlir|llvm)(?:-c)?/[^">]+)', re.MULTILINE)
QUOTED_INCLUDE = re.compile(r'^\s*#\s*include\s*"([^"]+)', re.MULTILINE)

# The attributes of a rule that hold lists, by name.
Rule = dict[str, list[str]]


def read_owners() -> dict[str, str]:
    """Maps a header, or a folder with its final slash, to a label."""
    table = tomllib.loads(Path(HEADERS).read_text())
    packages = {key: key.split("/")[0].removesuffix("-c") for key in table}
    return {key: f"@llvm-project//{packages[key]}:{name}" for key, name in table.items()}


def read_labels() -> set[str]:
    lists = runpy.run_path(LABELS)  # Starlark constants are also Python.
    mlir = [*lists["MLIR_LIBRARIES"], *lists["MLIR_SEPARATE_LIBRARIES"]]
    return {
        f"@llvm-project//{package}:{name}"
        for package, names in (("llvm", lists["LLVM_LIBRARIES"]), ("mlir", mlir))
        for name in names
    }


def query_rules() -> tuple[dict[str, Rule], dict[str, Rule]]:
    """Returns the C++ targets and the filegroups, with all branches of each `select`."""
    query = 'kind("^(cc_library|cc_binary|cc_test|filegroup) rule", //...)'
    command = ["./bazelw", "query", "--output=streamed_jsonproto", query]
    targets: dict[str, Rule] = {}
    groups: dict[str, Rule] = {}
    for line in subprocess.check_output(command, text=True).splitlines():
        rule = json.loads(line)["rule"]
        (groups if rule["ruleClass"] == "filegroup" else targets)[rule["name"]] = {
            attribute["name"]: attribute.get("stringListValue", [])
            for attribute in rule["attribute"]
        }
    return targets, groups


def values(rule: Rule, *attributes: str) -> list[str]:
    return [value for attribute in attributes for value in rule.get(attribute, [])]


def sources(rule: Rule, groups: dict[str, Rule]) -> Iterator[Path]:
    """Yields the files of a rule that are in the checkout, which leaves out generated ones."""
    for label in values(rule, "srcs", "hdrs", "textual_hdrs"):
        if label in groups:
            yield from sources(groups[label], groups)
        elif (path := Path(*label.removeprefix("//").split(":"))).is_file():
            yield path


def find_owner(header: str, owners: dict[str, str]) -> str | None:
    keys = [header, *(f"{folder}/" for folder in PurePosixPath(header).parents)]
    return next((owners[key] for key in keys if key in owners), None)


def read_includes(folder: Path) -> dict[Path, list[Path]]:
    """Maps each file under `folder` to the others there that it includes, all without suffixes."""
    files = {path for path in folder.rglob("*") if path.suffix in (".h", ".cpp")}
    graph: dict[Path, list[Path]] = {}
    for path in sorted(files):
        unit = path.with_suffix("")
        for name in QUOTED_INCLUDE.findall(path.read_text()):
            candidates = {
                Path(os.path.normpath(path.parent / name)),
                Path(name.removeprefix("braid/")),
            }
            others = {header.with_suffix("") for header in candidates & files} - {unit}
            graph.setdefault(unit, []).extend(sorted(others))
    return graph


def circles() -> Iterator[str]:
    graph = read_includes(Path("transforms"))
    while True:
        try:
            graphlib.TopologicalSorter(graph).prepare()
            return
        except graphlib.CycleError as error:
            circle = error.args[1][::-1]
        yield "files include each other in a circle: " + " -> ".join(map(str, circle))
        # Without one of its edges, the search finds the next circle.
        graph[circle[0]] = [unit for unit in graph[circle[0]] if unit != circle[1]]


def problems() -> Iterator[str]:
    owners, labels = read_owners(), read_labels()
    for key, label in owners.items():
        if label not in labels:
            yield f"{HEADERS}: {label} is not in {LABELS} (for {key})"
    targets, groups = query_rules()
    for name, rule in sorted(targets.items()):
        # A label is reported once for each target: one edit fixes all its headers.
        seen = set(values(rule, "deps", "implementation_deps"))
        for path in sources(rule, groups):
            for header in INCLUDE.findall(path.read_text()):
                owner = find_owner(header, owners)
                if owner is None:
                    yield f"{name}: missing an entry of {HEADERS} (for {header} in {path})"
                elif owner not in seen:
                    seen.add(owner)
                    yield f"{name}: missing {owner} (for {header} in {path})"


def main() -> int:
    os.chdir(os.environ["BUILD_WORKSPACE_DIRECTORY"])
    found = [*problems(), *circles()]
    for problem in found:
        print(problem)
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
