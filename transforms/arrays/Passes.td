include "mlir/Pass/PassBase.td"

def LowerArraysPass : Pass<"braid-lower-arrays", "::mlir::ModuleOp"> {
  let summary = "Lowers array intrinsics on buffers to runtime calls";
  let description = [{
    Replaces each array op with one `llvm.call` of Braid's runtime. Operands are
    passed as strided descriptors on the stack, which all calls of a function or
    task share. Memrefs are reached through casts that the conversion to LLVM
    resolves. An op that is still on tensors, or on a buffer outside the default
    address space, is an error. `--braid-to-llvm` includes this pass.
  }];
  let dependentDialects = ["::mlir::LLVM::LLVMDialect"];
}
