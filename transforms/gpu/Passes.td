include "mlir/Pass/PassBase.td"

def GpuAsyncPass : Pass<"braid-gpu-async"> {
  let summary = "Makes gpu ops asynchronous";
}

def LowerGpuTokensPass : Pass<"braid-lower-gpu-tokens"> {
  let summary = "Lowers gpu tokens";
}
