include "mlir/Pass/PassBase.td"

def LowerArraysPass : Pass<"braid-lower-arrays">;
