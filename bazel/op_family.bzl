"""A family of ops with a header of its own, so that changing it rebuilds few files."""

load("@llvm-project//mlir:tblgen.bzl", "gentbl_filegroup", "td_library")
load(":braid.bzl", "braid_cc_library")

visibility("//dialect/...")

def op_family(name, stem, srcs = [], td_deps = [], deps = []):
    """Declares the public library of the ops in `<stem>.td`, `<stem>.h` and `<stem>.cpp`.

    Args:
      name: The name of the library.
      stem: The name of those three files.
      srcs: Other sources.
      td_deps: What the `.td` files include, beside the dialect's.
      deps: What the header includes, beside the dialect and the IR.
    """
    td_library(
        name = "td_files",
        srcs = native.glob(["*.td"]),
        includes = ["."],
        visibility = ["//visibility:public"],
        deps = ["//dialect:td_files"] + td_deps,
    )
    gentbl_filegroup(
        name = "ops_inc",
        tbl_outs = {stem + ".cpp.inc": ["-gen-op-defs"], stem + ".h.inc": ["-gen-op-decls"]},
        tblgen = "@llvm-project//mlir:mlir-tblgen",
        td_file = stem + ".td",
        deps = [":td_files"],
    )

    # The dialect registers these ops, so //dialect compiles them.
    native.filegroup(
        name = "sources",
        srcs = [stem + ".cpp"] + srcs,
        visibility = ["//dialect:__pkg__"],
    )
    braid_cc_library(
        name = "declarations",
        hdrs = [stem + ".h", ":ops_inc"],
        visibility = ["//dialect:__pkg__"],
        deps = ["@llvm-project//mlir:IR"] + deps,
    )
    braid_cc_library(
        name = name,
        visibility = ["//visibility:public"],
        deps = [":declarations", "//dialect"],
    )
