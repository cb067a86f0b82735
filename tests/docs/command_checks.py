"""The checks that run Braid's tools. Each yields a line number and a message for each problem."""

import os
import re
import shlex
import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from pages import ROOT, matches, read_blocks
from text_checks import is_used

COMMAND = re.compile(r"^\$ ((?:.*[\\|]\n)*.*)\n((?:(?!\$ ).*\n)*)", re.M)


@dataclass
class Command:
    line: int
    text: str
    output: str


def parse(text, *flags):
    command = ["braid-opt", "--allow-unregistered-dialect", *flags]
    return subprocess.run(command, input=text, capture_output=True, text=True)


def fragment_errors(code):
    """A fragment may use undeclared values. One more of those shows that the end was reached."""
    aliases = re.compile(r"^[!#].*\n", re.M)
    text = "".join(aliases.findall(code)) + "func.func @page() {\n" + aliases.sub("", code)
    text += '"builtin.unrealized_conversion_cast"(%end_of_page) : (i1) -> ()\n}\n'
    log = parse(text).stderr
    errors = set(re.findall(r"error: (.*)", log))
    return "" if errors == {"use of undeclared SSA value name"} else log or "no diagnostic"


def check_mlir(page):
    blocks = read_blocks(page)
    for block in blocks:
        if block.language != "mlir":
            continue
        if block.file:
            # A command may show what the verifier says about the file.
            lax = ["--mlir-very-unsafe-disable-verifier-on-parsing", "--verify-each=false"]
            result = parse(block.text, *(lax if is_used(block, blocks) else []))
            if result.returncode:
                yield block.line, f"this does not parse:\n{result.stderr}"
        elif not block.source and "..." not in block.text and (log := fragment_errors(block.text)):
            yield block.line, f"this does not parse:\n{log}"


def lay_out(folder):
    """Gives the folder the examples and the built files, under the names that a checkout has."""
    runfiles = os.environ.get("BRAID_RUNFILES")
    examples = Path(runfiles or ROOT, "examples")
    folder.mkdir()
    if examples.exists():
        shutil.copytree(examples, folder / "examples", ignore=shutil.ignore_patterns("downstream"))
    (folder / "bazel-bin").symlink_to(runfiles or ROOT / "bazel-bin")


def run(script, folder):
    environment = dict(os.environ, LC_ALL="C")
    if runner := shutil.which("mlir-runner"):
        environment["MLIR_LIB"] = str(Path(runner).resolve().parents[1] / "lib")
    subprocess.run(["bash", script], cwd=folder, env=environment, stdin=subprocess.DEVNULL)


def check_commands(page):
    """Runs the page in one shell, so that a variable lasts from one command to the next."""
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        script, commands = [], []
        for block in read_blocks(page):
            if block.file:
                file = shlex.quote(block.file)
                script.append(f'mkdir -p "$(dirname {file})"')
                script.append(f"printf %s {shlex.quote(block.text)} >{file}")
            elif block.language == "console":
                if not block.text.startswith("$ "):
                    yield block.line, "a console block starts with `$ `"
                for match in COMMAND.finditer(block.text):
                    line = block.line + 1 + block.text.count("\n", 0, match.start())
                    commands.append(Command(line, match[1], match[2]))
                    log = shlex.quote(str(scratch / str(line)))
                    script.append(f"eval {shlex.quote(match[1])} >{log}.out 2>&1")
                    script.append(f"_status=$?; echo $_status >{log}.status; (exit $_status)")
        (scratch / "script").write_text("\n".join(script))
        lay_out(scratch / "page")
        run(scratch / "script", scratch / "page")
        yield from compare(commands, scratch)


def compare(commands, logs):
    for command, after in zip(commands, [*commands[1:], None], strict=False):
        if not (logs / f"{command.line}.status").exists():
            yield command.line, "this command ended the shell"
            return
        status = int((logs / f"{command.line}.status").read_text())
        output = (logs / f"{command.line}.out").read_text(errors="replace")
        shows_failure = "error" in command.output.lower() or (after and after.text == "echo $?")
        if not matches(lines(command.output), lines(output)):
            yield command.line, f"wrong output; the command printed:\n{output}"
        elif status and not shows_failure:
            yield command.line, f"the page does not show that this exits with status {status}"


def lines(output):
    """A page cannot show blanks at the end of a line, or empty lines at the end."""
    return [line.rstrip() for line in output.rstrip().splitlines()]
