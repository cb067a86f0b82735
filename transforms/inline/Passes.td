include "mlir/Pass/PassBase.td"

def BraidInlinePass : Pass<"braid-inline"> {
  let summary = "Inlines calls";
}
