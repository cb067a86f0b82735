#ifndef BRAID_LOOP_OPS_TD
#define BRAID_LOOP_OPS_TD

include "BraidBase.td"
include "mlir/Interfaces/ControlFlowInterfaces.td"
include "mlir/Interfaces/LoopLikeInterface.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def Braid_WhileOp : Braid_Op<"while", [
    RecursiveMemoryEffects, SingleBlock,
    DeclareOpInterfaceMethods<LoopLikeOpInterface,
        ["getRegionIterArgs", "getYieldedValuesMutable"]>,
    DeclareOpInterfaceMethods<RegionBranchOpInterface,
        ["getEntrySuccessorOperands"]>]> {
  let summary = "A while or do-while loop";
  let description = [{
    Runs the `before` region on `inits`. If its `braid.condition` is true, the
    values passed on go to the `after` region, whose `braid.yield` starts the
    next iteration. If it is false, they are the results. The two regions may
    differ in the number, order and types of their arguments.

    Rules:

    1. `before` ends in `braid.condition`, and `after` in `braid.yield`.
    2. The arguments of `before` have the types of `inits`.
    3. The values that `braid.condition` passes on have the result types.
    4. The arguments of `after` have the result types.
    5. The values that `braid.yield` gives have the types of `inits`.

    Canonicalization removes carried values that are unused or never change,
    and a loop whose first test is known to fail.

    ```mlir
    %last = braid.while (%x = %one) : (i32) -> i32 {
      %more = arith.cmpi slt, %x, %limit : i32
      braid.condition(%more) %x : i32
    } do {
    ^bb0(%x: i32):
      %twice = arith.addi %x, %x : i32
      braid.yield %twice : i32
    }
    ```
  }];
  let arguments = (ins Variadic<AnyType>:$inits);
  let results = (outs Variadic<AnyType>:$results);
  let regions = (region SizedRegion<1>:$before, SizedRegion<1>:$after);

  let builders = [
    OpBuilder<(ins "::mlir::TypeRange":$resultTypes,
        "::mlir::ValueRange":$inits,
        "::mlir::braid::BodyBuilderFn":$beforeBuilder,
        "::mlir::braid::BodyBuilderFn":$afterBuilder)>
  ];
  let extraClassDeclaration = [{
    ::mlir::Block *getBeforeBody() { return &getBefore().front(); }
    ::mlir::Block *getAfterBody() { return &getAfter().front(); }
    ::mlir::Block::BlockArgListType getBeforeArguments() {
      return getBefore().getArguments();
    }
    ::mlir::Block::BlockArgListType getAfterArguments() {
      return getAfter().getArguments();
    }
    ConditionOp getConditionOp();
    YieldOp getYieldOp();
    ::mlir::ValueRange getSuccessorInputs(::mlir::RegionSuccessor successor);
  }];
  let hasCanonicalizer = 1;
  let hasCustomAssemblyFormat = 1;
  let hasVerifier = 1;
}

def Braid_ConditionOp : Braid_Op<"condition", [
    HasParent<"WhileOp">, Pure, Terminator,
    DeclareOpInterfaceMethods<RegionBranchTerminatorOpInterface,
        ["getSuccessorRegions"]>]> {
  let summary = "Continues or leaves a loop";
  let description = [{
    Ends the first region of `braid.while`. It passes `args` to the second
    region if the condition is true, and otherwise out as the loop's results.

    ```mlir
    braid.condition(%more) %state, %count : tensor<8xf32>, index
    ```
  }];
  let arguments = (ins I1:$condition, Variadic<AnyType>:$args);
  let assemblyFormat = "`(` $condition `)` attr-dict ($args^ `:` type($args))?";
}

#endif // BRAID_LOOP_OPS_TD
