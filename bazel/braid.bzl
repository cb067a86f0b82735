"""The C++ rules with Braid's warnings and its `braid/` include prefix."""

load("@llvm-project//mlir:tblgen.bzl", "gentbl_filegroup")
load("@rules_cc//cc:defs.bzl", "cc_binary", "cc_library", "cc_test")
load(":unity.bzl", "unity_source")

visibility("//...")

_PINNED = Label("//bazel:pinned_toolchain")
_PRECOMPILED = Label("//bazel:precompiled")
_FILE_BY_FILE = Label("//bazel:file_by_file")

def _if_pinned(values):
    return select({_PINNED: values, "//conditions:default": []})

def _uses_mlir(deps):
    return any([str(dep).startswith("@llvm-project//mlir:") for dep in deps])

def _options(copts, deps):
    """An embedder's compiler may warn of more than ours, and may not be Clang."""
    flags = ["-Wall", "-Wextra", "-Wno-unused-parameter", "-Werror"]
    uses_mlir = _uses_mlir(deps)
    if uses_mlir:
        flags += ["-include-pch", "$(execpath %s)" % _PRECOMPILED]
    return {
        "copts": _if_pinned(flags) + copts,
        "deps": deps + _if_pinned([_PRECOMPILED] if uses_mlir else []),
    }

def _sources(name, srcs, deps):
    """Compiles a library as one file, unless the build is for editing it."""
    if not _uses_mlir(deps) or len([src for src in srcs if not src.endswith(".h")]) < 2:
        return {"srcs": srcs}
    unity_source(name = name + "_unity", srcs = srcs, visibility = ["//visibility:private"])
    return {
        "srcs": select({_FILE_BY_FILE: srcs, "//conditions:default": [name + "_unity"]}),
        "textual_hdrs": select({_FILE_BY_FILE: [], "//conditions:default": srcs}),
    }

def braid_cc_library(name, srcs = [], copts = [], deps = [], **kwargs):
    """A `cc_library` whose `hdrs` are included as `braid/<path from the root>`."""
    cc_library(
        name = name,
        include_prefix = "braid/" + native.package_name(),
        **(_sources(name, srcs, deps) | _options(copts, deps) | kwargs)
    )

def braid_cc_binary(name, copts = [], deps = [], **kwargs):
    cc_binary(name = name, **(_options(copts, deps) | kwargs))

def braid_cc_test(name, deps, copts = [], size = "small", timeout = "moderate", **kwargs):
    """A GoogleTest binary."""
    cc_test(
        name = name,
        size = size,
        timeout = timeout,
        **(_options(copts, deps + [Label("@googletest//:gtest_main")]) | kwargs)
    )

def braid_pass_declarations(name, group):
    """Generates Passes.h.inc, with `register<group>Passes()`, from this package's Passes.td."""
    native.exports_files(["Passes.td"], visibility = ["//docs:__pkg__"])
    gentbl_filegroup(
        name = name,
        tbl_outs = {"Passes.h.inc": ["-gen-pass-decls", "-name=" + group]},
        tblgen = Label("@llvm-project//mlir:mlir-tblgen"),
        td_file = "Passes.td",
        deps = [Label("@llvm-project//mlir:PassBaseTdFiles")],
    )
