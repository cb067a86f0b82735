"""Lists the files that Bazel compiles, without compiling them."""

visibility("private")

_SourcesInfo = provider("The sources of a target and its dependencies.", fields = ["lines"])

def _sources_impl(target, ctx):
    if target.label.workspace_name:
        return [_SourcesInfo(lines = depset())]

    # A library that is compiled as one file has its sources in `textual_hdrs`.
    files = getattr(ctx.rule.files, "srcs", []) + getattr(ctx.rule.files, "textual_hdrs", [])
    deps = getattr(ctx.rule.attr, "deps", []) + getattr(ctx.rule.attr, "implementation_deps", [])
    return [_SourcesInfo(lines = depset(
        [
            "%s //%s:%s\n" % (file.short_path, target.label.package, target.label.name)
            for file in files
            if file.is_source and file.extension in ("c", "cpp")
        ],
        transitive = [dep[_SourcesInfo].lines for dep in deps if _SourcesInfo in dep],
    ))]

_sources = aspect(implementation = _sources_impl, attr_aspects = ["deps", "implementation_deps"])

def _source_list_impl(ctx):
    output = ctx.actions.declare_file(ctx.label.name + ".txt")
    lines = depset(transitive = [target[_SourcesInfo].lines for target in ctx.attr.targets])
    ctx.actions.write(output, "".join(sorted(lines.to_list())))
    return [DefaultInfo(files = depset([output]))]

source_list = rule(
    implementation = _source_list_impl,
    doc = "Makes `<name>.txt`, with a line `<path> <label>` for each source behind `targets`.",
    attrs = {"targets": attr.label_list(aspects = [_sources])},
)
