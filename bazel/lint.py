"""Checks formatting with clang-format, buildifier and ruff, and types with mypy."""

import argparse
import os
import subprocess
import sys
from pathlib import Path


def files(*patterns: str) -> list[str]:
    patterns += (":!tests/embedding/release",)  # It stays as it was released.
    command = ["git", "ls-files", "--cached", "--others", "--exclude-standard", "--", *patterns]
    return [
        path
        for path in subprocess.check_output(command, text=True).splitlines()
        if Path(path).exists()
    ]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fix", action="store_true", help="rewrite the files where possible")
    fix = parser.parse_args().fix
    tools = Path(os.environ["BRAID_RUNFILES"], "../braid_lint/prefix/bin")
    os.chdir(os.environ["BUILD_WORKSPACE_DIRECTORY"])

    cxx = files("*.cpp", "*.h")
    starlark = files("*.bazel", "*.bzl", "*.BUILD", "*WORKSPACE")
    typed = files("*.py", ":!tests", ":!bazel/lit.cfg.py")
    commands = [
        ["clang-format", *(["-i"] if fix else ["--dry-run", "--Werror"]), *cxx],
        *([["buildifier", "-mode=fix", *starlark]] if fix else []),
        ["buildifier", "-mode=check", "-lint=warn", *starlark],
        ["ruff", "format", "--quiet", *([] if fix else ["--diff"])],
        ["ruff", "check", "--quiet", *(["--fix"] if fix else [])],
        ["python3", "-m", "mypy", "--no-error-summary", *typed],
    ]
    failed = [name for name, *args in commands if subprocess.call([tools / name, *args])]
    if failed:
        print(f"lint failed: {', '.join(failed)}", file=sys.stderr)
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
