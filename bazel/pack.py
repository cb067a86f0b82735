"""Usage: pack OUTPUT STRIP NAME=FILE... Writes a .tar, a .tar.xz or a .whl.

The output depends only on the files' contents. Binaries lose their symbol tables and debug
information, which nothing loads.
"""

import base64
import hashlib
import io
import lzma
import os
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path

type Member = tuple[str, int, bytes]

# The first filter makes the addresses in machine code repeat.
XZ_FILTERS = [{"id": lzma.FILTER_X86}, {"id": lzma.FILTER_LZMA2, "preset": 3}]


def read_members(strip: str, entries: Iterable[str]) -> Iterator[Member]:
    for name, _, path in (entry.partition("=") for entry in entries):
        contents = Path(path).read_bytes()
        if contents.startswith(b"\x7fELF"):
            with tempfile.TemporaryDirectory() as folder:
                subprocess.run([strip, "--strip-unneeded", path, "-o", f"{folder}/out"], check=True)
                contents = Path(folder, "out").read_bytes()
        yield name, 0o755 if os.access(path, os.X_OK) else 0o644, contents


def write_tar(output: str, members: Iterable[Member]) -> None:
    is_xz = output.endswith(".xz")
    with (
        lzma.open(output, "wb", filters=XZ_FILTERS) if is_xz else open(output, "wb") as file,
        tarfile.open(fileobj=file, mode="w") as archive,
    ):
        for name, mode, contents in members:
            info = tarfile.TarInfo(name)
            info.size, info.mode = len(contents), mode
            archive.addfile(info, io.BytesIO(contents))


def write_wheel(output: str, members: Iterable[Member]) -> None:
    package, version, tag = Path(output).stem.split("-", 2)
    folder = f"{package}-{version}.dist-info"
    record = []
    with zipfile.ZipFile(output, "w") as wheel:

        def add(name: str, mode: int, contents: bytes) -> None:
            info = zipfile.ZipInfo(name)
            info.external_attr = (0o100000 | mode) << 16
            wheel.writestr(info, contents, zipfile.ZIP_DEFLATED)
            digest = base64.urlsafe_b64encode(hashlib.sha256(contents).digest()).rstrip(b"=")
            record.append(f"{name},sha256={digest.decode()},{len(contents)}\n")

        for member in members:
            add(*member)
        fields = f"Wheel-Version: 1.0\nGenerator: braid\nRoot-Is-Purelib: false\nTag: {tag}\n"
        add(f"{folder}/WHEEL", 0o644, fields.encode())
        add(f"{folder}/RECORD", 0o644, "".join([*record, f"{folder}/RECORD,,\n"]).encode())


def main(output: str, strip: str, *entries: str) -> None:
    write = write_wheel if output.endswith(".whl") else write_tar
    write(output, read_members(strip, entries))


if __name__ == "__main__":
    main(*sys.argv[1:])
