include "mlir/Pass/PassBase.td"

def LowerGuardsPass : Pass<"braid-lower-guards"> {
  let summary = "Turns guards and checks into structured control flow";
  let description = [{
    Puts what follows each check into an `scf.if` on the status. The branches
    follow one another instead of nesting, so each region gets at most one
    level deeper, and the pass takes linear time. A loop around a check carries
    the status and tests it; for that an `scf.for` becomes an `scf.while`. A
    tensor that a check gives to its guard shares a result or carried value with
    its next version, so that it still bufferizes in place. See docs/guides/guards.md.
  }];
  let dependentDialects = [
    "::mlir::arith::ArithDialect",
    "::mlir::scf::SCFDialect",
    "::mlir::tensor::TensorDialect",
    "::mlir::ub::UBDialect",
  ];
}

def LowerIOPass : Pass<"braid-lower-io", "::mlir::ModuleOp"> {
  let summary = "Turns reads and writes into runtime calls";
  let description = [{
    Replaces each `braid.read` and `braid.write` by a begin call, a guard that
    checks one call for each item, and an end call. It then lowers all guards.
    Tensors must have been bufferized. This is a step of `--braid-to-llvm`.
  }];
  let dependentDialects = [
    "::mlir::LLVM::LLVMDialect",
    "::mlir::arith::ArithDialect",
    "::mlir::scf::SCFDialect",
    "::mlir::tensor::TensorDialect",
    "::mlir::ub::UBDialect",
  ];
}
