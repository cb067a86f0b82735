"""Starts Python again, with the package of this build on its path."""

import os
import sys

os.chdir(os.environ.get("BUILD_WORKING_DIRECTORY", "."))
os.environ["PYTHONPATH"] = os.path.join(os.environ["BRAID_RUNFILES"], "python")
os.execv(sys.executable, [sys.executable, "-B", "-s", *sys.argv[1:]])
