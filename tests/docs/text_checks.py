"""The checks that run nothing. Each yields a line number and a message for each problem."""

import re

from pages import ROOT, is_guide, matches, read_blocks, read_prose

NEEDS_CHECKOUT = re.compile(r"\./bazelw |\b(cmake|ctest|git|micromamba|pip) ")


def is_used(block, blocks):
    """Whether a later command names the saved file."""
    name = re.compile(rf"^\$ (.*[\\|]\n)*.*(?<![\w.-]){re.escape(block.file)}(?![\w.])", re.M)
    later = [other for other in blocks if other.line > block.line and other.language == "console"]
    return any(name.search(other.text) for other in later)


def check_coverage(page):
    """Finds the blocks that no check reaches."""
    blocks = read_blocks(page)
    for block in blocks:
        if block.file:
            if block.language != "mlir" and not is_used(block, blocks):
                yield block.line, f"no later command uses {block.file}"
        elif block.source or block.language == "console" or not is_guide(page):
            continue
        elif block.language == "sh":
            if not NEEDS_CHECKOUT.search(block.text):
                yield block.line, "this needs no checkout or network, so make it a console block"
        elif block.language != "mlir" or "..." in block.text:
            yield block.line, "nothing checks this block"
    for number, line in enumerate(read_prose(page).splitlines(), 1):
        if re.match(r"[ >]*(<!-- *(file|from):|```|~~~)", line):
            yield number, "this mark or fence belongs to no block"


def stripped_lines(text):
    return [line.strip() for line in text.splitlines() if line.strip()]


def check_excerpts(page):
    for block in read_blocks(page):
        if not block.source:
            continue
        source = ROOT / block.source
        lines = [re.sub(r"^(//|#) \.\.\.$", "...", line) for line in stripped_lines(block.text)]
        if not source.is_file() or source.suffix == ".md":
            yield block.line, f"{block.source} is not a source file of the checkout"
        elif not matches(["...", *lines, "..."], stripped_lines(source.read_text())):
            yield block.line, f"this is not an excerpt of {block.source}"


def anchors(page):
    """The names that GitHub gives to the headings, and those that the page sets itself."""
    prose = read_prose(page)
    names = set(re.findall(r'<a (?:id|name)="(.*?)"', prose))
    for heading in re.findall(r"^#+ +(.*?) *$", prose, re.M):
        title = re.sub(r"\]\(.*?\)", "", heading).lower()
        name = first = re.sub(r"[^\w -]", "", title).replace(" ", "-")
        repeats = 0
        while name in names:
            repeats += 1
            name = f"{first}-{repeats}"
        names.add(name)
    return names


def check_links(page):
    for number, line in enumerate(read_prose(page).splitlines(), 1):
        line = re.sub(r"`[^`]*`", "", line)
        for link in re.findall(r'(?:\]\(|^\[[^]]+\]: +|(?:src|href)=")([^\s)"]+)', line):
            if re.match(r"\w+:", link):
                continue
            path, _, anchor = link.partition("#")
            target = page.parent / path if path else page
            if not target.exists():
                yield number, f"dead link: {link}"
            elif anchor and target.suffix == ".md" and anchor not in anchors(target):
                yield number, f"no such heading: {link}"
