"""The C++ rules with Braid's warnings and its `braid/` include prefix."""

load("@llvm-project//mlir:tblgen.bzl", "gentbl_filegroup")
load("@rules_cc//cc:defs.bzl", "cc_binary", "cc_library", "cc_test")

# An embedder's compiler may warn of more than the pinned one, which must not stop their build.
_WARNINGS = select({
    Label("//bazel:warnings_are_errors"): ["-Wall", "-Wextra", "-Wno-unused-parameter", "-Werror"],
    "//conditions:default": [],
})

def braid_cc_library(name, copts = [], **kwargs):
    """A `cc_library` whose `hdrs` are included as `braid/<path from the root>`."""
    cc_library(
        name = name,
        copts = _WARNINGS + copts,
        include_prefix = "braid/" + native.package_name(),
        **kwargs
    )

def braid_cc_binary(name, copts = [], **kwargs):
    cc_binary(name = name, copts = _WARNINGS + copts, **kwargs)

def braid_cc_test(name, deps, copts = [], size = "small", **kwargs):
    """A GoogleTest binary."""
    cc_test(
        name = name,
        size = size,
        timeout = kwargs.pop("timeout", "moderate"),
        copts = _WARNINGS + copts,
        deps = deps + [Label("@googletest//:gtest_main")],
        **kwargs
    )

def braid_pass_declarations(name, group):
    """Generates Passes.h.inc, with `register<group>Passes()`, from this package's Passes.td."""
    gentbl_filegroup(
        name = name,
        tbl_outs = {"Passes.h.inc": ["-gen-pass-decls", "-name=" + group]},
        tblgen = Label("@llvm-project//mlir:mlir-tblgen"),
        td_file = "Passes.td",
        deps = [Label("@llvm-project//mlir:PassBaseTdFiles")],
    )
