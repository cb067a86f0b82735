include "mlir/Pass/PassBase.td"

def OptimizePass : Pass<"braid-optimize", "::mlir::ModuleOp"> {
  let summary = "Hoists, fuses and schedules the `linalg` ops on tensors";
  let description = [{
    Turns tiny tensors into scalars, moves invariant ops out of loops, and fuses
    an op into its readers where computing it again costs less than storing it.
    Each op that is left gets a schedule: an order of loops, tiles and a vector
    loop, which `--braid-to-llvm` carries out. Without `fast-math` every result
    keeps its bits. See docs/guides/optimization.md.
  }];
  let dependentDialects = [
    "::mlir::arith::ArithDialect",
    "::mlir::complex::ComplexDialect",
    "::mlir::linalg::LinalgDialect",
    "::mlir::memref::MemRefDialect",
    "::mlir::scf::SCFDialect",
    "::mlir::tensor::TensorDialect",
  ];
  let options = [
    Option<"fastMath", "fast-math", "bool", "false",
           "Reorder sums, fuse multiplications and additions, and approximate functions">,
    Option<"parallel", "parallel", "bool", "false",
           "Run large ops and parallel loops on the threads of Braid's runtime">,
    Option<"vectorBits", "vector-bits", "unsigned", "0",
           "The size of a vector register: 128, 256, 512, or 0 for the host's">,
    Option<"remarks", "remarks", "bool", "false",
           "Explain what is hoisted, what is fused and each schedule">,
  ];
}
