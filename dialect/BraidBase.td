#ifndef BRAID_BASE_TD
#define BRAID_BASE_TD

include "BraidTaskInterfaces.td"
include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/OpBase.td"

def Braid_Dialect : Dialect {
  let name = "braid";
  let cppNamespace = "::mlir::braid";
  let summary = "Tasks, loops and calls";
  let description = [{
    Braid mirrors the task ops of `async`, the while loop of `scf` and the
    calls of `func`. Each op has its original's syntax and meaning, and
    `--convert-to-braid` and `--convert-from-braid` translate between the two.
    Arithmetic, tensors and all other control flow come from upstream dialects.
  }];
  // Inlining a function of several blocks turns its returns into branches.
  let dependentDialects = ["::mlir::cf::ControlFlowDialect"];
  let useDefaultTypePrinterParser = 1;
  let extraClassDeclaration = [{
  private:
    void registerArrayOps();
    void registerGuardOps();
  }];
}

class Braid_Op<string mnemonic, list<Trait> traits = []>
    : Op<Braid_Dialect, mnemonic, traits>;

def Braid_TokenType : TypeDef<Braid_Dialect, "Token"> {
  let mnemonic = "token";
  let summary = "task token";
  let description = [{
    Becomes ready when the task that it came from has finished.
  }];
}

def Braid_ValueType : TypeDef<Braid_Dialect, "Value",
    [DeclareTypeInterfaceMethods<Braid_TaskValueTypeInterface>]> {
  let mnemonic = "value";
  let summary = "task value";
  let description = [{
    A value of the given type that is ready when its task has finished, as in
    `!braid.value<f32>`.
  }];
  let parameters = (ins "::mlir::Type":$valueType);
  let builders = [
    TypeBuilderWithInferredContext<(ins "::mlir::Type":$valueType), [{
      return $_get(valueType.getContext(), valueType);
    }]>
  ];
  let assemblyFormat = "`<` $valueType `>`";
}

#endif // BRAID_BASE_TD
