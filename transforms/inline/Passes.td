include "mlir/Pass/PassBase.td"

def BraidInlinePass : Pass<"braid-inline"> {
  let summary = "Inlines calls, in linear time and with bounded growth";
  let description = [{
    Inlines the calls of any dialect that implements the call, callable and
    inliner interfaces, simplifies each function that changes, and erases the
    private functions that nothing reaches. It runs on a symbol table, and takes
    the options of upstream's `--inline`.

    A call is inlined if it is the last use of its callee, if the callee is
    small, or if either is marked `always_inline`. What would fold under constant
    arguments does not count. A call in a loop may have a larger callee, and one
    on a cold path may not make the program grow. A call stays if either is marked
    `no_inline`, if the callee is recursive, if a limit on growth, nesting or
    stack size would be passed, or if inlining could change its meaning.

    Time and memory are linear in the sizes of the input and the output.
  }];
  let dependentDialects = [
    "::mlir::arith::ArithDialect", "::mlir::LLVM::LLVMDialect",
    "::mlir::memref::MemRefDialect", "::mlir::scf::SCFDialect"
  ];
  let options = [
    Option<"defaultPipeline", "default-pipeline", "std::string",
           "\"canonicalize\"",
           "The passes that simplify a function; empty for none">,
    ListOption<"opPipelines", "op-pipelines", "::mlir::OpPassManager",
               "Other passes for some kinds of function, as dialect.op(passes)">,
    Option<"maxIterations", "max-iterations", "unsigned", "4",
           "How often a function may be inlined into and then simplified">,
    Option<"inliningThreshold", "inlining-threshold", "unsigned", "-1U",
           "The largest callee, as a percentage of its caller's ops">,
    Option<"maxCost", "max-cost", "unsigned", "40",
           "The largest cost of a callee that is copied to an ordinary call">,
    Option<"maxGrowth", "max-growth", "unsigned", "10",
           "The largest output, as a multiple of the input's ops; 0 for any">,
    Option<"maxDepth", "max-depth", "unsigned", "64",
           "The deepest nesting of regions that inlining may create">,
    Option<"remarks", "remarks", "bool", "false",
           "Emit a remark with the decision, cost and reason for each call">,
    Option<"printStatistics", "statistics", "bool", "false",
           "Print counts of what was done on standard error">,
    Option<"callGraphFile", "call-graph", "std::string", "\"\"",
           "Write the call graph, in Graphviz's language, to this file">,
    Option<"goal", "goal", "std::string", "\"speed\"",
           "speed, size (only where the program shrinks) or all (whatever is legal)">,
    Option<"maxOps", "max-ops", "unsigned", "2000000",
           "The largest output of goal=all, in ops; 0 for any">,
    Option<"specialize", "specialize", "bool", "true",
           "Copy a callee that stays for the constants that it is called with">,
  ];
}
