include "mlir/Pass/PassBase.td"

def LowerGuardsPass : Pass<"braid-lower-guards">;

def LowerIOPass : Pass<"braid-lower-io">;
