"""Packs programs with the shared libraries that they load."""

load("@bazel_tools//tools/cpp:toolchain_utils.bzl", "find_cpp_toolchain", "use_cpp_toolchain")

visibility("//...")

def _loaded_libraries(target):
    runfiles = target[DefaultInfo].default_runfiles.files.to_list()
    own = target[DefaultInfo].files.to_list()
    return [file for file in runfiles if ".so" in file.basename and file not in own]

def _pack(ctx, output, entries):
    toolchain = find_cpp_toolchain(ctx)
    ctx.actions.run(
        executable = ctx.executable._packer,
        arguments = [output.path, toolchain.strip_executable] +
                    ["%s=%s" % (path, file.path) for path, file in sorted(entries.items())],
        inputs = depset(entries.values(), transitive = [toolchain.all_files]),
        outputs = [output],
        mnemonic = "Archive",
        # It is large, and changes with every edit.
        execution_requirements = {"no-cache": "1"},
    )
    return [DefaultInfo(files = depset([output]))]

_PACKER = {"_packer": attr.label(default = ":pack", executable = True, cfg = "exec")}

def _relocatable_archive_impl(ctx):
    entries = {}
    for folder, targets in (("bin", ctx.attr.programs), ("lib", ctx.attr.libraries)):
        for target in targets:
            for file in _loaded_libraries(target):
                entries["lib/" + file.basename] = file
            for file in target[DefaultInfo].files.to_list():
                entries[folder + "/" + file.basename] = file
    for file in ctx.files.data:
        entries[file.short_path.removeprefix("../%s/" % file.owner.workspace_name)] = file
    output = ctx.actions.declare_file(ctx.attr.root + ctx.attr.extension)
    return _pack(ctx, output, {ctx.attr.root + "/" + path: file for path, file in entries.items()})

relocatable_archive = rule(
    implementation = _relocatable_archive_impl,
    doc = "Makes `<root><extension>`. Each program must look for libraries in `$ORIGIN/../lib`.",
    attrs = _PACKER | {
        "data": attr.label_list(allow_files = True),
        "extension": attr.string(default = ".tar", values = [".tar", ".tar.xz"]),
        "libraries": attr.label_list(),
        "programs": attr.label_list(),
        "root": attr.string(mandatory = True, doc = "The one folder in the archive."),
    },
    toolchains = use_cpp_toolchain(),
)

# A process has one C++ library, and another module may have loaded the system's by then.
_FROM_THE_SYSTEM = ["libgcc_s.so.1", "libstdc++.so.6"]

def _python_wheel_impl(ctx):
    package, version = ctx.outputs.out.basename.split("-")[:2]
    entries = {package + "/" + file.basename: file for file in ctx.files.srcs + ctx.files.extension}
    for file in _loaded_libraries(ctx.attr.extension):
        if file.basename not in _FROM_THE_SYSTEM:
            entries["%s/lib/%s" % (package, file.basename)] = file
    info = "%s-%s.dist-info/" % (package, version)
    entries[info + "METADATA"] = ctx.file.metadata
    entries[info + "licenses/LICENSE"] = ctx.file.license
    return _pack(ctx, ctx.outputs.out, entries)

python_wheel = rule(
    implementation = _python_wheel_impl,
    doc = "Makes a wheel of one package. Its extension must look for libraries in `$ORIGIN/lib`.",
    attrs = _PACKER | {
        "extension": attr.label(mandatory = True),
        "license": attr.label(allow_single_file = True, mandatory = True),
        "metadata": attr.label(allow_single_file = True, mandatory = True),
        "out": attr.output(mandatory = True, doc = "It gives the name, the version and the tag."),
        "srcs": attr.label_list(allow_files = True),
    },
    toolchains = use_cpp_toolchain(),
)
