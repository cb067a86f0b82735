include "mlir/Pass/PassBase.td"

def BufferizePass : Pass<"braid-bufferize", "::mlir::ModuleOp"> {
  let summary = "Turns tensors into buffers, and reuses and frees them";
  let description = [{
    Replaces `--one-shot-bufferize` with its hoisting and deallocation passes,
    in time near linear in the size of the module. A write is done in place if
    no other live value can see its buffer. In a loop, a buffer that has died
    serves the next allocation, so an iteration allocates nothing. Every
    allocation is freed once.

    Any op with `BufferizableOpInterface` takes part, and any other op on
    tensors is an error. A function that outside code can call borrows its
    arguments and gives its results to the caller, all with identity layouts.
    See docs/bufferization.md.
  }];
  let options = [
    Option<"remarks", "remarks", "bool", "false",
           "Name each allocation and copy left in a loop, and its reason">,
    Option<"strictLoops", "strict-loops", "bool", "false",
           "Make each allocation or copy left in a loop an error">,
  ];
  let dependentDialects = [
    "::mlir::arith::ArithDialect",
    "::mlir::bufferization::BufferizationDialect",
    "::mlir::cf::ControlFlowDialect",
    "::mlir::linalg::LinalgDialect",
    "::mlir::memref::MemRefDialect",
    "::mlir::scf::SCFDialect",
    "::mlir::tensor::TensorDialect",
  ];
}
