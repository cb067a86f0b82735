include "mlir/Pass/PassBase.td"

def ConvertToBraidPass : Pass<"convert-to-braid", "::mlir::ModuleOp"> {
  let summary = "Turns async, scf and func ops into the Braid ops that mirror them";
  let description = [{
    Renames `async.execute`, `async.await`, `scf.while`, `func.func`,
    `func.call`, their terminators and the two task types. Attributes and
    locations are kept, and `--convert-from-braid` gives back the input.

    Ops that have no mirror stay valid. A function that anything but a
    `func.call` refers to, such as `func.constant`, stays a `func.func`, and so
    do its calls. The other `async` ops keep their types, behind
    `builtin.unrealized_conversion_cast`.
  }];
  let dependentDialects = ["::mlir::braid::BraidDialect"];
}

def ConvertFromBraidPass : Pass<"convert-from-braid", "::mlir::ModuleOp"> {
  let summary = "Turns Braid's mirrored ops into their async, scf and func originals";
  let description = [{
    The inverse of `--convert-to-braid`. Attributes and locations are kept.
  }];
  let dependentDialects = [
    "::mlir::async::AsyncDialect",
    "::mlir::func::FuncDialect",
    "::mlir::scf::SCFDialect",
  ];
}
