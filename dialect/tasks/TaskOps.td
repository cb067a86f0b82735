#ifndef BRAID_TASK_OPS_TD
#define BRAID_TASK_OPS_TD

include "BraidBase.td"
include "mlir/IR/OpAsmInterface.td"
include "mlir/Interfaces/ControlFlowInterfaces.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def Braid_ExecuteOp : Braid_Op<"execute", [
    AttrSizedOperandSegments, AutomaticAllocationScope, RecursiveMemoryEffects,
    SingleBlockImplicitTerminator<"YieldOp">,
    DeclareOpInterfaceMethods<Braid_TaskOpInterface>,
    DeclareOpInterfaceMethods<OpAsmOpInterface, ["getAsmResultNames"]>,
    DeclareOpInterfaceMethods<RegionBranchOpInterface,
        ["areTypesCompatible", "getEntrySuccessorOperands"]>]> {
  let summary = "Runs a region as a task";
  let description = [{
    Starts a task and goes on at once. The body runs once, after every token in
    `dependencies` and every value in `bodyOperands` is ready, and may use
    values from outside. When it ends, the token and the results become ready.
    If the body fails, or anything that it depends on has failed, they hold
    that error instead.

    Only dependencies and `braid.await` order the body's effects with those of
    other code. A task with no effects and no users is dead code.

    Rules:

    1. The body has one argument for each operand, of its payload type.
    2. The body ends in `braid.yield`.
    3. It yields one value for each result after the token, of its payload type.

    ```mlir
    %done, %sum = braid.execute [%ready] (%lhs as %x: !braid.value<f32>)
        -> !braid.value<f32> {
      %y = arith.addf %x, %rhs : f32
      braid.yield %y : f32
    }
    ```
  }];
  let arguments = (ins Variadic<Braid_TokenType>:$dependencies,
                       Variadic<Braid_ValueType>:$bodyOperands);
  let results = (outs Braid_TokenType:$token,
                      Variadic<Braid_ValueType>:$bodyResults);
  let regions = (region SizedRegion<1>:$bodyRegion);

  let skipDefaultBuilders = 1;
  let builders = [
    OpBuilder<(ins "::mlir::TypeRange":$payloadTypes,
        "::mlir::ValueRange":$dependencies, "::mlir::ValueRange":$operands,
        CArg<"::mlir::braid::BodyBuilderFn", "nullptr">:$bodyBuilder)>
  ];
  let extraClassDeclaration = [{
    ::mlir::ValueRange getSuccessorInputs(::mlir::RegionSuccessor successor);
  }];
  let hasCanonicalizeMethod = 1;
  let hasCustomAssemblyFormat = 1;
  let hasVerifier = 1;
}

def Braid_AwaitOp : Braid_Op<"await",
    [Braid_AwaitOpInterface, MemoryEffects<[MemRead, MemWrite]>]> {
  let summary = "Waits for a token or a task value";
  let description = [{
    Waits until the operand is ready and gives its payload, if it has one. An
    error in the operand fails the enclosing task, or else the program.

    The task's effects become visible here, so the op counts as reading and
    writing all memory: nothing moves across it, and it is never dead code.

    Rules:

    1. A token gives no result. A task value gives one, of its payload type.

    ```mlir
    braid.await %done : !braid.token
    %x = braid.await %sum : !braid.value<f32>
    ```
  }];
  let arguments = (ins AnyTypeOf<[Braid_TokenType, Braid_ValueType]>:$operand);
  let results = (outs Optional<AnyType>:$result);

  let skipDefaultBuilders = 1;
  let builders = [OpBuilder<(ins "::mlir::Value":$operand)>];
  let hasCustomAssemblyFormat = 1;
  let hasVerifier = 1;
}

def Braid_YieldOp : Braid_Op<"yield",
    // `ReturnLike` itself would forward every operand.
    [Pure, DeclareOpInterfaceMethods<RegionBranchTerminatorOpInterface>,
     NativeOpTrait<"ReturnLike">, Terminator]> {
  let summary = "Ends a task, a loop body or a guard";
  let description = [{
    In `braid.execute`, gives the payloads of the task's results. In the second
    region of `braid.while`, gives the arguments of the next iteration. In
    `braid.guard`, gives its results. The parent op checks the types.

    Rules:

    1. The parent is one of those three ops.

    ```mlir
    braid.yield %next, %count : tensor<8xf32>, index
    ```
  }];
  let arguments = (ins Variadic<AnyType>:$results);
  let builders = [OpBuilder<(ins), [{ build($_builder, $_state, {}); }]>];
  let assemblyFormat = "attr-dict ($results^ `:` type($results))?";
  let hasVerifier = 1;
}

#endif // BRAID_TASK_OPS_TD
