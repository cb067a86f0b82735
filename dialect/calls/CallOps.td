#ifndef BRAID_CALL_OPS_TD
#define BRAID_CALL_OPS_TD

include "BraidBase.td"
include "mlir/IR/SymbolInterfaces.td"
include "mlir/Interfaces/CallInterfaces.td"
include "mlir/Interfaces/ControlFlowInterfaces.td"
include "mlir/Interfaces/FunctionInterfaces.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def Braid_FuncOp : Braid_Op<"func", [
    AffineScope, AutomaticAllocationScope, FunctionOpInterface,
    IsolatedFromAbove]> {
  let summary = "A function";
  let description = [{
    Defines a function, or declares an external one if it has no body. The body
    may have several blocks. With `no_inline`, no call of it is inlined.

    Rules:

    1. The arguments of the entry block have the function's argument types.
    2. A declaration is not public.

    ```mlir
    braid.func private @square(%x: f32) -> f32 {
      %y = arith.mulf %x, %x : f32
      braid.return %y : f32
    }
    ```
  }];
  let arguments = (ins SymbolNameAttr:$sym_name,
                       TypeAttrOf<FunctionType>:$function_type,
                       OptionalAttr<StrAttr>:$sym_visibility,
                       OptionalAttr<DictArrayAttr>:$arg_attrs,
                       OptionalAttr<DictArrayAttr>:$res_attrs,
                       UnitAttr:$no_inline);
  let regions = (region AnyRegion:$body);

  let builders = [
    OpBuilder<(ins "::llvm::StringRef":$name, "::mlir::FunctionType":$type), [{
      build($_builder, $_state, name, type, nullptr, nullptr, nullptr);
    }]>
  ];
  let extraClassDeclaration = [{
    ::mlir::Region *getCallableRegion() {
      return isExternal() ? nullptr : &getBody();
    }
    ::llvm::ArrayRef<::mlir::Type> getArgumentTypes() {
      return getFunctionType().getInputs();
    }
    ::llvm::ArrayRef<::mlir::Type> getResultTypes() {
      return getFunctionType().getResults();
    }
    bool isDeclaration() { return isExternal(); }
  }];
  let hasCustomAssemblyFormat = 1;
}

def Braid_CallOp : Braid_Op<"call", [
    DeclareOpInterfaceMethods<CallOpInterface>,
    DeclareOpInterfaceMethods<SymbolUserOpInterface>]> {
  let summary = "Calls a function";
  let description = [{
    Calls a `braid.func` in the nearest symbol table. The call may have any
    effect. With `no_inline`, this call is not inlined.

    Rules:

    1. `callee` names a `braid.func`.
    2. The operands have the callee's argument types.
    3. The results have the callee's result types.

    ```mlir
    %y = braid.call @square(%x) : (f32) -> f32
    ```
  }];
  let arguments = (ins FlatSymbolRefAttr:$callee,
                       Variadic<AnyType>:$operands,
                       OptionalAttr<DictArrayAttr>:$arg_attrs,
                       OptionalAttr<DictArrayAttr>:$res_attrs,
                       UnitAttr:$no_inline);
  let results = (outs Variadic<AnyType>);

  let builders = [
    OpBuilder<(ins "FuncOp":$callee,
        CArg<"::mlir::ValueRange", "{}">:$operands)>
  ];
  let assemblyFormat = [{
    $callee `(` $operands `)` attr-dict `:` functional-type($operands, results)
  }];
}

def Braid_ReturnOp : Braid_Op<"return",
    [HasParent<"FuncOp">, Pure, ReturnLike, Terminator]> {
  let summary = "Returns from a function";
  let description = [{
    Ends a block of a `braid.func` and gives the function's results.

    Rules:

    1. The operands have the function's result types.

    ```mlir
    braid.return %y : f32
    ```
  }];
  let arguments = (ins Variadic<AnyType>:$operands);
  let builders = [OpBuilder<(ins), [{ build($_builder, $_state, {}); }]>];
  let assemblyFormat = "attr-dict ($operands^ `:` type($operands))?";
  let hasVerifier = 1;
}

#endif // BRAID_CALL_OPS_TD
