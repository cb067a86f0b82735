"""Makes a test target of each lit file."""

load(":script_test.bzl", "script_test")

_LIT = Label("@llvm-project//llvm:lit")
_CONFIG = Label("//bazel:lit.cfg.py")

_LLVM_TOOLS = [
    Label("@llvm-project//llvm:" + tool)
    for tool in ("FileCheck", "count", "not", "split-file")
]

def lit_tests(name, srcs, tools, data = [], substitutions = {}, **kwargs):
    """Declares the test `<file>.test` for each file, and a suite of them all.

    Args:
      name: The name of the suite.
      srcs: Files with RUN lines.
      tools: Programs to put on PATH, beside FileCheck, count, not and split-file.
      data: Other files that the tests read; `%S` is the folder of the test.
      substitutions: Maps a word, written `%word` in a RUN line, to the label of a file.
      **kwargs: Given to every test.
    """
    tools = tools + _LLVM_TOOLS
    paths = ["--param=tool%d=$(rootpath %s)" % pair for pair in enumerate(tools)]
    paths += ["--param=%%%s=$(rootpath %s)" % pair for pair in substitutions.items()]
    for src in srcs:
        script_test(
            name = src + ".test",
            script = Label("//bazel:run_lit.sh"),
            args = ["$(rootpath %s)" % label for label in (_LIT, _CONFIG, src)] + paths,
            data = depset([src] + data + substitutions.values()).to_list() +
                   [_LIT, _CONFIG] + tools,
            **({"size": "small", "timeout": "moderate"} | kwargs)
        )

    # Without the tags, a configuration that leaves out the tests would still build their inputs.
    native.test_suite(name = name, tests = [src + ".test" for src in srcs], tags = kwargs.get("tags"))
