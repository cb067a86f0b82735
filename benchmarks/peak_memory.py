"""Runs a command, then adds a line to standard error with its peak memory in KiB.

Linux counts the memory of the process that starts a command as the command's, so
this small one stands between it and the harness.
"""

import resource
import subprocess
import sys

if __name__ == "__main__":
    status = subprocess.call(sys.argv[1:])
    print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss, file=sys.stderr)
    sys.exit(status)
