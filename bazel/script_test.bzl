"""Stands in for `sh_test`, which Bazel 9 lacks and a WORKSPACE on Bazel 7 cannot load."""

visibility("//...")

def _script_test_impl(ctx):
    link = ctx.actions.declare_file(ctx.label.name)
    ctx.actions.symlink(output = link, target_file = ctx.executable.script, is_executable = True)
    runfiles = ctx.runfiles(ctx.files.script + ctx.files.data).merge_all(
        [target[DefaultInfo].default_runfiles for target in [ctx.attr.script] + ctx.attr.data],
    )
    environment = {
        name: ctx.expand_make_variables("env", ctx.expand_location(value, ctx.attr.data), {})
        for name, value in ctx.attr.env.items()
    }
    return [
        DefaultInfo(executable = link, runfiles = runfiles),
        RunEnvironmentInfo(environment = environment, inherited_environment = ctx.attr.env_inherit),
    ]

script_test = rule(
    implementation = _script_test_impl,
    doc = "Runs `script` with `args`. The other attributes mean what they do for `sh_test`.",
    test = True,
    attrs = {
        "data": attr.label_list(allow_files = True),
        "env": attr.string_dict(),
        "env_inherit": attr.string_list(),
        "script": attr.label(allow_files = True, cfg = "target", executable = True, mandatory = True),
    },
)
