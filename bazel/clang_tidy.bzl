"""Runs clang-tidy as build actions, so that only changed files are checked again."""

load("@bazel_tools//tools/cpp:toolchain_utils.bzl", "find_cpp_toolchain", "use_cpp_toolchain")
load("@rules_cc//cc:defs.bzl", "CcInfo", "cc_common")
load(":compile_flags.bzl", "compile_flags")

visibility("//...")

def _clang_tidy_impl(target, ctx):
    if ctx.rule.kind not in ("cc_binary", "cc_library", "cc_test"):
        return []
    toolchain = find_cpp_toolchain(ctx)
    hidden = [dep[CcInfo].compilation_context for dep in getattr(ctx.rule.attr, "implementation_deps", [])]
    context = cc_common.merge_compilation_contexts(
        compilation_contexts = [target[CcInfo].compilation_context] + hidden,
    )
    flags = compile_flags(ctx, toolchain, context)

    # The intrinsics headers of one Clang do not parse in another.
    flags = flags + ["-resource-dir=" + file.dirname.removesuffix("/include") for file in ctx.files._libraries if file.path.endswith("/include/immintrin.h")]
    stamps = []
    for src in [file for file in ctx.rule.files.srcs if file.extension == "cpp"]:
        stamp = ctx.actions.declare_file("%s.tidy/%s" % (ctx.label.name, src.short_path))
        ctx.actions.run_shell(
            # Compiler warnings are the pinned compiler's job.
            command = '"${@:2}" -w && touch "$1"',
            arguments = [stamp.path, ctx.file._tidy.path, "--quiet", src.path, "--"] + flags,
            inputs = depset(
                [src, ctx.file._config, ctx.file._tidy] + ctx.files._libraries,
                transitive = [context.headers, toolchain.all_files],
            ),
            outputs = [stamp],
            mnemonic = "ClangTidy",
            progress_message = "Checking " + src.short_path,
        )
        stamps.append(stamp)
    return [OutputGroupInfo(clang_tidy = stamps)]

clang_tidy = aspect(
    implementation = _clang_tidy_impl,
    fragments = ["cpp"],
    toolchains = use_cpp_toolchain(),
    attrs = {
        "_cc_toolchain": attr.label(default = "@bazel_tools//tools/cpp:current_cc_toolchain"),
        "_config": attr.label(default = "//:.clang-tidy", allow_single_file = True),
        "_libraries": attr.label(default = "@braid_lint//:clang_libraries"),
        "_tidy": attr.label(default = "@braid_lint//:prefix/bin/clang-tidy", allow_single_file = True),
    },
)
