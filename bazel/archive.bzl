"""Packs programs with the shared libraries that they load."""

visibility("//...")

def _relocatable_archive_impl(ctx):
    entries = {}
    for folder, targets in (("bin", ctx.attr.programs), ("lib", ctx.attr.libraries)):
        for target in targets:
            for file in target[DefaultInfo].default_runfiles.files.to_list():
                if ".so" in file.basename:
                    entries["lib/" + file.basename] = file
            for file in target[DefaultInfo].files.to_list():
                entries[folder + "/" + file.basename] = file
    for file in ctx.files.data:
        entries[file.short_path.removeprefix("../%s/" % file.owner.workspace_name)] = file

    output = ctx.actions.declare_file(ctx.attr.root + ".tar")
    ctx.actions.run(
        executable = ctx.executable._packer,
        arguments = [output.path] + [
            "%s/%s=%s" % (ctx.attr.root, path, file.path)
            for path, file in sorted(entries.items())
        ],
        inputs = entries.values(),
        outputs = [output],
        mnemonic = "Archive",
        # It is large, and quicker to make than to store.
        execution_requirements = {"no-cache": "1"},
    )
    return [DefaultInfo(files = depset([output]))]

relocatable_archive = rule(
    implementation = _relocatable_archive_impl,
    doc = "Makes `<root>.tar`. Each program must look for libraries in `$ORIGIN/../lib`.",
    attrs = {
        "data": attr.label_list(allow_files = True),
        "libraries": attr.label_list(),
        "programs": attr.label_list(),
        "root": attr.string(mandatory = True, doc = "The one folder in the archive."),
        "_packer": attr.label(default = ":pack", executable = True, cfg = "exec"),
    },
)
