include "mlir/Pass/PassBase.td"

def ToLLVMPass : Pass<"braid-to-llvm"> {
  let summary = "Lowers to the LLVM dialect";
}
