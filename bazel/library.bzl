"""Compiles an MLIR program into a C++ library."""

load("@rules_cc//cc:defs.bzl", "cc_library")

def _braid_object_impl(ctx):
    arguments = ctx.actions.args()
    arguments.add(ctx.file.src)
    arguments.add("-o", ctx.outputs.object)
    arguments.add(ctx.outputs.header, format = "--header=%s")
    arguments.add_all(ctx.attr.flags)
    ctx.actions.run(
        executable = ctx.executable._compiler,
        arguments = [arguments],
        inputs = [ctx.file.src],
        outputs = [ctx.outputs.object, ctx.outputs.header],
        mnemonic = "BraidCompile",
        progress_message = "Compiling %{input} with Braid",
    )

_braid_object = rule(
    implementation = _braid_object_impl,
    attrs = {
        "flags": attr.string_list(),
        "header": attr.output(),
        "object": attr.output(),
        "src": attr.label(allow_single_file = True),
        # Braid runs on one platform, and a build for the host would compile all of it again.
        "_compiler": attr.label(default = "//tools:braid-compile", executable = True, cfg = "target"),
    },
)

def braid_library(name, src, cpu = "x86-64", flags = [], runtime = True, deps = [], **kwargs):
    """Declares a `cc_library` with the header `<name>.h`, whose functions start with `<name>_`.

    Args:
      name: The name of the library.
      src: An MLIR file, as text or bytecode.
      cpu: The oldest CPU that has to run it.
      flags: More flags for braid-compile, such as `--fast-math`.
      runtime: Whether to link Braid's runtime, which tasks, I/O and array intrinsics need.
      deps: Libraries that define the program's external functions.
      **kwargs: Given to the `cc_library`.
    """
    has_prefix = any([flag.startswith("--prefix") for flag in flags])
    _braid_object(
        name = name + "_object",
        src = src,
        flags = ["--cpu=" + cpu] + ([] if has_prefix else ["--prefix=%s_" % name]) + flags,
        header = name + ".h",
        object = name + ".pic.o",
        **{key: kwargs[key] for key in ("tags", "target_compatible_with", "testonly") if key in kwargs}
    )
    runtimes = [Label("//runtime"), Label("//runtime/arrays"), Label("//runtime/io")]
    cc_library(
        name = name,
        srcs = [name + ".pic.o"],
        hdrs = [name + ".h"],
        linkopts = ["-lm"] + kwargs.pop("linkopts", []),
        deps = deps + (runtimes if runtime else []),
        **kwargs
    )
