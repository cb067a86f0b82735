"""Parses MLIR's headers once, which makes most files compile three times as fast."""

load("@bazel_tools//tools/cpp:toolchain_utils.bzl", "find_cpp_toolchain", "use_cpp_toolchain")
load("@rules_cc//cc:defs.bzl", "CcInfo", "cc_common")
load(":compile_flags.bzl", "compile_flags")

visibility("//...")

def _precompiled_header_impl(ctx):
    toolchain = find_cpp_toolchain(ctx)
    context = ctx.attr.library[CcInfo].compilation_context
    output = ctx.actions.declare_file(ctx.label.name + ".pch")
    ctx.actions.run(
        executable = toolchain.compiler_executable,
        arguments = compile_flags(ctx, toolchain, context) + [
            "-fpch-instantiate-templates",
            "-Xclang",
            "-fno-pch-timestamp",
            "-xc++-header",
            ctx.file.header.path,
            "-o",
            output.path,
        ],
        # The file records absolute paths. These hold in every sandbox and checkout.
        env = {"PWD": "/proc/self/cwd"},
        inputs = depset([ctx.file.header], transitive = [context.headers, toolchain.all_files]),
        outputs = [output],
        mnemonic = "CppPrecompile",
    )
    own = cc_common.create_compilation_context(headers = depset([output, ctx.file.header]))
    merged = cc_common.merge_compilation_contexts(compilation_contexts = [own, context])
    return [DefaultInfo(files = depset([output])), CcInfo(compilation_context = merged)]

precompiled_header = rule(
    implementation = _precompiled_header_impl,
    fragments = ["cpp"],
    toolchains = use_cpp_toolchain(),
    attrs = {
        "header": attr.label(allow_single_file = [".h"], mandatory = True),
        "library": attr.label(providers = [CcInfo], mandatory = True, doc = "What it includes."),
        "_cc_toolchain": attr.label(default = "@bazel_tools//tools/cpp:current_cc_toolchain"),
    },
)
