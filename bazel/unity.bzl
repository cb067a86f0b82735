"""Joins a library's sources, so that MLIR's headers are parsed and instantiated once."""

visibility("//...")

def _unity_source_impl(ctx):
    output = ctx.actions.declare_file(ctx.label.name + ".cpp")

    # The root of Braid's repository is on the include path; in an embedder, the build's is not.
    root = ctx.label.workspace_root + "/"
    ctx.actions.write(output, "".join([
        '#include "%s"\n#undef DEBUG_TYPE\n' % file.path.removeprefix(root)
        for file in ctx.files.srcs
        if file.extension == "cpp"
    ]))
    return [DefaultInfo(files = depset([output]))]

unity_source = rule(
    implementation = _unity_source_impl,
    doc = "Makes `<name>.cpp`, which includes each C++ source among `srcs`.",
    attrs = {"srcs": attr.label_list(allow_files = True)},
)
