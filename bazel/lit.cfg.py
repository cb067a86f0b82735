"""Configures lit from the parameters that lit.bzl passes."""

import os

import lit.formats

config.name = "lit"
config.test_format = lit.formats.ShTest()
config.standalone_tests = True
config.test_source_root = lit_config.params["sources"]
config.test_exec_root = os.environ["TEST_TMPDIR"]

paths = {key: os.path.abspath(value) for key, value in lit_config.params.items()}
tools = [os.path.dirname(path) for key, path in paths.items() if key.startswith("tool")]
config.environment["PATH"] = os.pathsep.join([*tools, config.environment["PATH"]])
config.environment["RUNFILES_DIR"] = os.environ["RUNFILES_DIR"]
config.substitutions += [(key, path) for key, path in paths.items() if key.startswith("%")]
