include "mlir/Pass/PassBase.td"

class BufferizerPass<string flag> : Pass<flag, "::mlir::ModuleOp"> {
  let dependentDialects = [
    "::mlir::affine::AffineDialect",
    "::mlir::arith::ArithDialect",
    "::mlir::braid::bufferize::InternalDialect",
    "::mlir::bufferization::BufferizationDialect",
    "::mlir::cf::ControlFlowDialect",
    "::mlir::linalg::LinalgDialect",
    "::mlir::memref::MemRefDialect",
    "::mlir::scf::SCFDialect",
    "::mlir::tensor::TensorDialect",
    "::mlir::ub::UBDialect",
  ];
}

defvar reporting = [
  Option<"remarks", "remarks", "bool", "false",
         "Name each allocation and copy left in a loop, and its reason">,
  Option<"strictLoops", "strict-loops", "bool", "false",
         "Make each allocation or copy left in a loop an error">,
];

defvar printing = [
  Option<"printPlan", "print-plan", "bool", "false",
         "Print each function's plan to standard error">,
];

def BufferizePass : BufferizerPass<"braid-bufferize"> {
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
  let options = reporting;
}

def BufferizePreparePass : BufferizerPass<"braid-bufferize-prepare"> {
  let summary = "The bufferizer's first stage: gives each write a destination";
  let description = [{
    The five stages, run in turn, do what `--braid-bufferize` does. They are for
    working on the bufferizer: the IR between them may change in any release.
    See docs/bufferizer-stages.md.
  }];
}

def BufferizeInPlacePass : BufferizerPass<"braid-bufferize-in-place"> {
  let summary = "The bufferizer's second stage: copies what a write would destroy";
  let description = [{
    Takes the output of `--braid-bufferize-prepare`.
  }];
  let options = printing;
}

def BufferizeToMemRefPass : BufferizerPass<"braid-bufferize-to-memref"> {
  let summary = "The bufferizer's third stage: turns tensors into memrefs";
  let description = [{
    Takes the output of `--braid-bufferize-in-place`.
  }];
}

def BufferizeStoragePass : BufferizerPass<"braid-bufferize-storage"> {
  let summary = "The bufferizer's fourth stage: reuses and frees buffers";
  let description = [{
    Takes the output of `--braid-bufferize-to-memref`.
  }];
  let options = printing;
}

def BufferizeFinalizePass : BufferizerPass<"braid-bufferize-finalize"> {
  let summary = "The bufferizer's last stage: removes its internal ops";
  let description = [{
    Takes the output of `--braid-bufferize-storage`.
  }];
  let options = reporting;
}

def BufferizePrintAnalysesPass : BufferizerPass<"braid-bufferize-print-analyses"> {
  let summary = "Prints what the bufferizer's stages know of a module";
  let description = [{
    Prints to standard error each function's convention, the last use of each
    tensor and memref, and where asynchronous work is complete.
  }];
}
