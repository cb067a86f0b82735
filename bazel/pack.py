"""Usage: pack OUTPUT NAME=FILE... Writes a tar file that depends only on the files' contents."""

import os
import sys
import tarfile


def main(output: str, *entries: str) -> None:
    with tarfile.open(output, "w") as archive:
        for name, _, path in (entry.partition("=") for entry in entries):
            info = tarfile.TarInfo(name)
            info.size = os.path.getsize(path)
            info.mode = 0o755 if os.access(path, os.X_OK) else 0o644
            with open(path, "rb") as contents:
                archive.addfile(info, contents)


if __name__ == "__main__":
    main(*sys.argv[1:])
