include "mlir/Pass/PassBase.td"

def BufferizePass : Pass<"braid-bufferize"> {
  let summary = "Turns tensors into buffers";
}
