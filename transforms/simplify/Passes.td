include "mlir/Pass/PassBase.td"

def BraidCanonicalizePass : Pass<"braid-canonicalize"> {
  let summary = "Canonicalizes with the rewrites that are known to keep meaning";
  let description = [{
    Replaces `--canonicalize`. Of upstream's patterns and folders for `linalg`,
    `memref`, `scf`, `tensor` and `vector` it runs those that Braid's random
    test covers, and of those for `bufferization` none. Any other dialect's run
    as usual. See docs/guides/simplification.md.
  }];
  let options = [
    Option<"remarks", "remarks", "bool", "false",
           "Name each rewrite of those dialects that is applied">,
  ];
}

def BraidCSEPass : Pass<"braid-cse"> {
  let summary = "Removes common subexpressions, but never merges two objects";
  let description = [{
    Replaces `--cse`. Upstream declares `async.create_group` and
    `bufferization.to_buffer` pure, although each makes an object that the
    program then changes. This pass keeps every one of them.
  }];
}

def BraidElementwiseToLinalgPass : Pass<"braid-elementwise-to-linalg"> {
  let summary = "Turns arithmetic on whole tensors into `linalg.generic`";
  let description = [{
    Replaces `--convert-elementwise-to-linalg`, but leaves a select between two
    whole tensors alone. MLIR 22 converts it as if both had one shape.
  }];
  let dependentDialects = [
    "::mlir::linalg::LinalgDialect",
    "::mlir::memref::MemRefDialect",
    "::mlir::tensor::TensorDialect",
  ];
}
