"""Tests that C++ which must not compile gets the errors that its comments expect."""

load("@bazel_tools//tools/cpp:toolchain_utils.bzl", "find_cpp_toolchain", "use_cpp_toolchain")
load("@rules_cc//cc:defs.bzl", "CcInfo")
load(":compile_flags.bzl", "compile_flags")

visibility("//...")

def _diagnostics_test_impl(ctx):
    toolchain = find_cpp_toolchain(ctx)
    context = ctx.attr.library[CcInfo].compilation_context
    verify = ["-fsyntax-only", "-Xclang", "-verify", "-Xclang", "-verify-ignore-unexpected=note"]

    # The toolchain's paths hold only in an action, so the test replays that action's outcome.
    ctx.actions.run_shell(
        command = 'log=$("${@:2}" 2>&1); printf "#!/bin/bash\\necho %q\\nexit %d\\n" "$log" $? >"$1"',
        arguments = [ctx.outputs.executable.path, toolchain.compiler_executable, ctx.file.src.path] +
                    verify + compile_flags(ctx, toolchain, context),
        inputs = depset([ctx.file.src], transitive = [context.headers, toolchain.all_files]),
        outputs = [ctx.outputs.executable],
        mnemonic = "CppDiagnostics",
    )

diagnostics_test = rule(
    implementation = _diagnostics_test_impl,
    test = True,
    fragments = ["cpp"],
    toolchains = use_cpp_toolchain(),
    attrs = {
        "library": attr.label(providers = [CcInfo], mandatory = True, doc = "What it includes."),
        "src": attr.label(allow_single_file = [".cpp"], mandatory = True),
        "_cc_toolchain": attr.label(default = "@bazel_tools//tools/cpp:current_cc_toolchain"),
    },
)
