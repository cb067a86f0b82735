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
# New and freed memory holds garbage, so that a program that reads it gets a wrong answer.
# glibc does not fill the blocks that pass through its per-thread cache.
config.environment["MALLOC_PERTURB_"] = "165"
config.environment["GLIBC_TUNABLES"] = "glibc.malloc.tcache_count=0"
config.substitutions += [(key, path) for key, path in paths.items() if key.startswith("%")]
