include "mlir/Pass/PassBase.td"

def BraidLowerTasksPass : Pass<"braid-lower-tasks", "::mlir::ModuleOp"> {
  let summary = "Lowers tasks and assertions to runtime calls";
  let description = [{
    Turns the `async` dialect and `cf.assert`, in a program on buffers, into
    functions and calls of Braid's runtime. It also lowers `scf` to `cf`,
    because a failure leaves loops. `--convert-from-braid` comes before it.
    `--braid-to-llvm` includes this pass.
  }];
}

def BraidTaskCoroutinesPass : Pass<"braid-task-coroutines", "::mlir::ModuleOp"> {
  let summary = "Makes coroutines of the tasks that await";
  let description = [{
    Takes the output of `--braid-lower-tasks` once all of it is in the LLVM
    dialect. A task that waits then holds no stack. `--braid-to-llvm` includes
    this pass.
  }];
  let dependentDialects = ["::mlir::LLVM::LLVMDialect"];
}
