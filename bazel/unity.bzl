"""Joins a library's sources, so that MLIR's headers are parsed and instantiated once."""

visibility("//...")

def _unity_source_impl(ctx):
    output = ctx.actions.declare_file(ctx.label.name + ".cpp")
    ctx.actions.write(output, "".join([
        '#include "%s"\n#undef DEBUG_TYPE\n' % file.path
        for file in ctx.files.srcs
        if file.extension == "cpp"
    ]))
    return [DefaultInfo(files = depset([output]))]

unity_source = rule(
    implementation = _unity_source_impl,
    doc = "Makes `<name>.cpp`, which includes each C++ source among `srcs`.",
    attrs = {"srcs": attr.label_list(allow_files = True)},
)
