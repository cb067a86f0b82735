include "mlir/Pass/PassBase.td"

def ToLLVMPass : Pass<"braid-to-llvm", "::mlir::ModuleOp"> {
  let summary = "Lowers a program on buffers to the LLVM dialect";
  let description = [{
    Takes the output of `--braid-pipeline`, or any program without tensors in
    the `braid`, `affine`, `arith`, `async`, `bufferization`, `cf`, `complex`,
    `func`, `index`, `linalg`, `llvm`, `math`, `memref`, `scf`, `ub` and
    `vector` dialects and the host side of `gpu`. An op that it cannot lower
    is an error. It carries out the schedules of `--braid-optimize`; other
    `linalg` ops become plain loops, and other parallel loops run in sequence.

    Tasks and `cf.assert` become calls of Braid's runtime. An await, an
    assertion or a handle may be anywhere: in loops, in carried values, in
    functions that tasks call. A task that awaits becomes a coroutine, so the
    output must go through one of LLVM's default pipelines, at any level.
  }];
  let options = [
    Option<"checkAllocations", "check-allocations", "bool", "false",
           "Stop at an allocation that fails, or whose size is negative or too large">,
    Option<"barePointers", "bare-pointers", "bool", "false",
           "Pass each memref to a GPU kernel as one pointer; known without this for PTX">,
  ];
}
