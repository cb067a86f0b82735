"""Configures lit for check-braid, with the tools and substitutions that the BUILD files give."""

import os
import re
import shlex
import shutil
import sys
from pathlib import Path
from typing import Any

import lit.formats
import lit.Test

# Programs written in Python.
SCRIPTS = {
    "ctypes_test": "capi/ctypes_test.py",
    "heat_reference": "examples/heat_reference.py",
    "nest": "tools/nest.py",
    "random-gpu-programs": "gpu/random_programs.py",
    "compare": "optimize/compare.py",
    "same-output": "optimize/same_output.py",
    "svg-text": "plan_memory/svg_text.py",
    "random-overlap": "gpu/random_overlap.py",
    "random_arrays": "arrays/random_arrays.py",
    "random_tasks": "tasks/random_tasks.py",
    "run-twice": "bufferize/run_twice.py",
}

# Substitutions for files of the checkout.
FILES = {
    "%example": "examples/gpu_heat.mlir",
    "%grid": "examples/life.txt",
    "%heat": "examples/heat.mlir",
    "%life": "examples/life.mlir",
    "%reference": "docs/reference/ops.md",
    "%solve": "examples/solve.mlir",
    "%system": "examples/solve.txt",
}

# Substitutions for CMake's targets.
LIBRARIES = {
    "%capi": "braid_c",
    "%cuda": "braid_cuda",
    "%driver": "braid_fake_cuda",
    "%library": "braid_test_library",
    "%mock": "braid_mock_gpu",
    "%plugin": "braid_plugin",
    "%runtime": "braid_runtime",
    "%utils": "mlir_c_runner_utils",
}

# The words of a RUN line that lead to braid-run.
RUNNERS = [
    "braid-run",
    "call_heat",
    "check.sh",
    "random-gpu-programs",
    "random_arrays",
    "run-twice",
]

# Folders and files that need Bazel's build or its sanitized configuration, or that are only data.
EXCLUDED = [
    "address_sanitizer.mlir",
    "archive.test",
    "build",
    "cmake",
    "cxx",
    "docs",
    "embedding",
    "every_op-*",
    "python",
    "rule.test",
]


class Format(lit.formats.ShTest):  # type: ignore[misc]
    """Skips the tests whose commands name something that this build lacks."""

    def __init__(self, missing: list[str]) -> None:
        super().__init__()
        self.missing = missing

    def execute(self, test: Any, lit_config: Any) -> Any:
        text = Path(test.getSourcePath()).read_text(errors="replace")
        commands = " ".join(re.findall(r"(?:RUN|DEFINE):.*", text))
        for word in self.missing:
            if word in commands:
                return lit.Test.Result(lit.Test.UNSUPPORTED, f"this build cannot run {word}")
        return super().execute(test, lit_config)


def write_launchers(tests: Path, folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    for name, script in SCRIPTS.items():
        command = shlex.join([sys.executable, "-B", str(tests / script)])
        (folder / name).write_text(f'#!/bin/sh\nexec {command} "$@"\n')
        (folder / name).chmod(0o755)


def configure(config: Any, llvm_tools: str, targets: dict[str, str]) -> None:
    """`targets` maps the CMake targets of this build to their files."""
    tests = Path(config.test_source_root)
    launchers = Path(config.test_exec_root, "launchers")
    write_launchers(tests, launchers)

    config.name = "Braid"
    config.suffixes = [".lit", ".mlir", ".test"]
    config.excludes = {path.name for pattern in EXCLUDED for path in tests.rglob(pattern)}

    # Braid's own programs come before any that are installed beside LLVM's.
    programs = ["braid-opt", *(name for name in targets if name not in LIBRARIES.values())]
    folders = [str(launchers), *(os.path.dirname(targets[name]) for name in programs), llvm_tools]
    path = os.pathsep.join(dict.fromkeys(folders))
    config.environment["PATH"] = path + os.pathsep + config.environment["PATH"]
    # As under Bazel, new and freed memory holds garbage.
    config.environment["MALLOC_PERTURB_"] = "165"
    config.environment["GLIBC_TUNABLES"] = "glibc.malloc.tcache_count=0"

    config.substitutions += [(word, str(tests.parent / file)) for word, file in FILES.items()]
    missing = [] if "braid-run" in targets else [*RUNNERS]
    missing += [tool for tool in ("mlir-opt", "mlir-runner") if not shutil.which(tool, path=path)]
    if sys.version_info < (3, 12):  # noqa: UP036
        missing.append("random_arrays")
    for word, target in LIBRARIES.items():
        if target in targets:
            config.substitutions.append((word, targets[target]))
        else:
            missing.append(word)
    config.test_format = Format(missing)
