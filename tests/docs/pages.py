"""Finds the pages of the manual, and reads their fenced blocks."""

import re
import textwrap
from dataclasses import dataclass
from pathlib import Path

# Under Bazel this file is a link into the checkout.
ROOT = Path(__file__).resolve().parents[2]

FENCE = re.compile(
    r"^(?P<marks>(?: *<!-- (?:file|from): \S+ -->\n)*)"
    r" *(?P<fence>```+|~~~+)(?P<language>.*)\n(?P<text>(?:.*\n)*?) *(?P=fence)$",
    re.M,
)


@dataclass
class Block:
    line: int
    language: str
    text: str
    file: str | None  # The name to save it under.
    source: str | None  # The file of the checkout that it quotes.


def all_pages():
    return [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted(ROOT.glob("docs/**/*.md"))]


def is_guide(page):
    """Whether every block of the page must be checked."""
    return page.name != "CONTRIBUTING.md" and page.parent.name not in ("reference", "internals")


def read_blocks(page):
    text = page.read_text()
    blocks = []
    for match in FENCE.finditer(text):
        marks = dict(re.findall(r"(file|from): (\S+)", match["marks"]))
        line = text.count("\n", 0, match.start("fence")) + 1
        body = textwrap.dedent(match["text"])
        language = match["language"].strip()
        blocks.append(Block(line, language, body, marks.get("file"), marks.get("from")))
    return blocks


def read_prose(page):
    """The page with empty lines in place of its blocks."""
    return FENCE.sub(lambda match: "\n" * match[0].count("\n"), page.read_text())


def matches(expected, found):
    """Compares two lists of lines. An expected `...` stands for any number of lines."""
    ends = {0}
    for line in expected:
        if line.strip() == "...":
            ends = set(range(min(ends), len(found) + 1))
        else:
            ends = {end + 1 for end in ends if found[end : end + 1] == [line]}
        if not ends:
            return False
    return len(found) in ends
