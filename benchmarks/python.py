"""Times a call from Python on a tiny array, beside jax.jit in the same process."""

import os
import subprocess
import sys

from harness import ROOT
from xla import install_jax

if __name__ == "__main__":
    script = ROOT / "benchmarks/inputs/jax/call_overhead.py"
    environment = os.environ | {"PYTHONPATH": str(ROOT / "python")}
    sys.exit(subprocess.call([install_jax(), "-B", script], env=environment))
