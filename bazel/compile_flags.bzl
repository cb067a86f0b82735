"""The flags of a C++ compile action, for rules that run a compiler themselves."""

load("@bazel_tools//tools/build_defs/cc:action_names.bzl", "ACTION_NAMES")
load("@rules_cc//cc:defs.bzl", "cc_common")

visibility("//...")

def compile_flags(ctx, toolchain, context):
    """Returns the flags for code that sees the headers of `context`.

    Args:
      ctx: The context of a rule or aspect with the `cpp` fragment.
      toolchain: The C++ toolchain.
      context: A compilation context.
    """
    features = cc_common.configure_features(ctx = ctx, cc_toolchain = toolchain)
    return cc_common.get_memory_inefficient_command_line(
        feature_configuration = features,
        action_name = ACTION_NAMES.cpp_compile,
        variables = cc_common.create_compile_variables(
            feature_configuration = features,
            cc_toolchain = toolchain,
            user_compile_flags = ctx.fragments.cpp.copts + ctx.fragments.cpp.cxxopts,
            include_directories = context.includes,
            quote_include_directories = context.quote_includes,
            system_include_directories = context.system_includes,
            preprocessor_defines = depset(transitive = [context.defines, context.local_defines]),
            use_pic = True,
        ),
    )
