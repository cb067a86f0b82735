include "mlir/Pass/PassBase.td"

class BufferizerPass<string flag, string root = "::mlir::ModuleOp">
    : Pass<flag, root> {
  let dependentDialects = [
    "::mlir::affine::AffineDialect",
    "::mlir::arith::ArithDialect",
    "::mlir::braid::bufferize::InternalDialect",
    "::mlir::bufferization::BufferizationDialect",
    "::mlir::cf::ControlFlowDialect",
    "::mlir::func::FuncDialect",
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

class WithoutEffect<string name, string flag, string type, string default>
    : Option<name, flag, type, default, "Accepted, and has no effect">;
class Refused<string name, string flag, string type, string default>
    : Option<name, flag, type, default, "An error that names the alternative">;

def BufferizePass : BufferizerPass<"braid-bufferize", ""> {
  let summary = "Turns tensors into buffers, and reuses and frees them";
  let description = [{
    Replaces `--one-shot-bufferize` with its hoisting and deallocation passes,
    in time near linear in the size of the module. A write is done in place if
    no other live value can see its buffer. In a loop, a buffer that has died
    serves the next allocation, so an iteration allocates nothing. Every
    allocation is freed once.

    By default, any op with `BufferizableOpInterface` takes part, and any other
    op on tensors is an error. A function that outside code can call borrows its
    arguments and gives its results to the caller, all with identity layouts.
    Run on a function, the pass changes only its body. See docs/guides/bufferization.md,
    and for the options docs/reference/bufferizer-options.md.
  }];
  // Released code initializes the first two by position.
  let options = reporting # [
    Option<"frees", "frees", "bool", "true",
           "Free each buffer after its last use">,
    Option<"writableArguments", "writable-arguments", "bool", "false",
           "Let public and external functions write their tensor arguments">,
    Option<"resultsMayAlias", "results-may-alias", "bool", "false",
           "Let a public function return an argument without a copy">,
    Option<"allowUnknownOps", "allow-unknown-ops", "bool", "false",
           "Leave ops that cannot be bufferized on tensors">,
    Option<"dialectFilter", "dialect-filter", "std::string", "\"\"",
           "Bufferize only the ops of these dialects, separated by commas">,
    Option<"bufferizeFunctionBoundaries", "bufferize-function-boundaries",
           "bool", "true", "Turn the tensors in signatures into memrefs">,
    Option<"functionBoundaryTypeConversion",
           "function-boundary-type-conversion", "std::string",
           "\"identity-layout-map\"",
           "The layouts in signatures: identity-layout-map, "
           "fully-dynamic-layout-map or infer-layout-map">,
    Option<"unknownTypeConversion", "unknown-type-conversion", "std::string",
           "\"fully-dynamic-layout-map\"",
           "The layout taken for a tensor that stays: fully-dynamic-layout-map "
           "or identity-layout-map">,
    Option<"bufferAlignment", "buffer-alignment", "unsigned", "64",
           "The alignment of buffers and constants in bytes, or 0 for none">,
    Option<"mustInferMemorySpace", "must-infer-memory-space", "bool", "false",
           "Refuse a tensor whose memory space the input does not give">,
    Option<"useEncodingForMemorySpace", "use-encoding-for-memory-space", "bool",
           "false", "Take a tensor's encoding as its memory space">,
    WithoutEffect<"allowReturnAllocsFromLoops",
                  "allow-return-allocs-from-loops", "bool", "false">,
    WithoutEffect<"analysisHeuristic", "analysis-heuristic", "std::string",
                  "\"bottom-up\"">,
    WithoutEffect<"checkParallelRegions", "check-parallel-regions", "bool",
                  "true">,
    WithoutEffect<"copyBeforeWrite", "copy-before-write", "bool", "false">,
    WithoutEffect<"noAnalysisFuncFilter", "no-analysis-func-filter",
                  "std::string", "\"\"">,
    Refused<"analysisFuzzerSeed", "analysis-fuzzer-seed", "unsigned", "0">,
    Refused<"dumpAliasSets", "dump-alias-sets", "bool", "false">,
    Refused<"printConflicts", "print-conflicts", "bool", "false">,
    Refused<"testAnalysisOnly", "test-analysis-only", "bool", "false">,
  ];
}

def WritableArgumentsPass : Pass<"braid-writable-arguments"> {
  let summary = "Marks the tensor arguments of public functions as writable";
  let description = [{
    Sets `bufferization.writable` on each that has no such attribute.
    `--braid-pipeline=writable-arguments` starts with this, so that the passes
    before the bufferizer keep what is materialized in an argument.
  }];
  let dependentDialects = ["::mlir::bufferization::BufferizationDialect"];
}

def BufferizePreparePass : BufferizerPass<"braid-bufferize-prepare"> {
  let summary = "The bufferizer's first stage: gives each write a destination";
  let description = [{
    The five stages, run in turn, do what `--braid-bufferize` does. They are for
    working on the bufferizer: the IR between them may change in any release.
    See docs/internals/bufferizer-stages.md.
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
