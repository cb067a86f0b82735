"""Writes compile_commands.json at the root of the checkout, for clangd."""

import json
import os
import subprocess
from pathlib import Path


def bazel(*args: str) -> str:
    return subprocess.check_output(["./bazelw", *args], text=True).strip()


def main() -> None:
    os.chdir(os.environ["BUILD_WORKSPACE_DIRECTORY"])
    # The commands name generated headers, which have to exist.
    bazel("build", "--output_groups=compilation_prerequisites_INTERNAL_", "//...")
    root = bazel("info", "execution_root")
    query = bazel(
        "aquery", "--output=jsonproto", "--noinclude_artifacts", "mnemonic(CppCompile, //...)"
    )
    commands = []
    for action in json.loads(query)["actions"]:
        arguments = action["arguments"]
        source = Path(arguments[arguments.index("-c") + 1]).absolute()
        commands.append({"directory": root, "file": str(source), "arguments": arguments})
    Path("compile_commands.json").write_text(json.dumps(commands, indent=1))
    print(f"compile_commands.json: {len(commands)} files")


if __name__ == "__main__":
    main()
