#ifndef BRAID_GUARD_OPS_TD
#define BRAID_GUARD_OPS_TD

include "BraidBase.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

// Not a RegionBranchOpInterface: an analysis would take the yield for the only
// way out.
def Braid_GuardOp : Braid_Op<"guard",
    [NoRegionArguments, RecursiveMemoryEffects,
     SingleBlockImplicitTerminator<"YieldOp">]> {
  let summary = "Runs a region until a check fails";
  let description = [{
    Runs its body. If that reaches `braid.yield`, the status is zero and the
    values are those yielded. If a `braid.check` fails first, the status and
    the values are those of that check. `--braid-lower-guards` turns the op into
    structured control flow.

    Rules:

    1. The body ends in `braid.yield`, which is implied if it has no operands.
    2. The yielded values have the types of the results after the status.

    ```mlir
    %status, %half = braid.guard -> i32 {
      %odd = arith.andi %n, %one : i32
      braid.check %odd else %n : i32
      %shifted = arith.shrsi %n, %one : i32
      braid.yield %shifted : i32
    }
    ```
  }];
  let results = (outs I32:$status, Variadic<AnyType>:$values);
  let regions = (region SizedRegion<1>:$bodyRegion);

  let skipDefaultBuilders = 1;
  let builders = [
    OpBuilder<(ins "::mlir::TypeRange":$valueTypes,
        "::mlir::braid::BodyBuilderFn":$bodyBuilder)>
  ];
  let assemblyFormat = [{
    (`->` type($values)^)? $bodyRegion attr-dict-with-keyword
  }];
  let hasRegionVerifier = 1;
}

// Its effects are left unknown, so that no pass moves one across it, or takes
// a loop around it for dead.
def Braid_CheckOp : Braid_Op<"check"> {
  let summary = "Leaves the nearest guard if a status is not zero";
  let description = [{
    Does nothing if the status is zero. Otherwise the nearest `braid.guard`
    ends at once, with this status and these values as its results. Nothing
    more runs inside that guard, not even the condition of a loop.

    Rules:

    1. The op is inside a guard, in the same function and task.
    2. Only `scf.if`, `scf.index_switch`, `scf.for`, `scf.while` and
       `braid.while` lie between the two.
    3. The values have the types of the guard's results after the status.

    ```mlir
    braid.check %status
    braid.check %status else %grid, %count : tensor<8xf32>, index
    ```
  }];
  let arguments = (ins I32:$status, Variadic<AnyType>:$values);
  let builders = [
    OpBuilder<(ins "::mlir::Value":$status), [{
      build($_builder, $_state, status, ::mlir::ValueRange());
    }]>
  ];
  let assemblyFormat = "$status (`else` $values^ `:` type($values))? attr-dict";
  let hasVerifier = 1;
}

class Braid_TransferOp<string mnemonic, list<Trait> traits = []>
    : Braid_Op<mnemonic,
        traits # [DeclareOpInterfaceMethods<MemoryEffectsOpInterface>]> {
  dag options = (ins OptionalAttr<StrAttr>:$path, UnitAttr:$rewind,
      UnitAttr:$report);
  let hasCustomAssemblyFormat = 1;
  let hasVerifier = 1;
}

def Braid_ReadOp : Braid_TransferOp<"read", [AttrSizedResultSegments]> {
  let summary = "Reads numbers as text";
  let description = [{
    Reads a list of items from standard input or a named file, where the last
    read stopped, or with `rewind` from the start. An item is the type of a
    number, which gives a result; a tensor, which gives its updated value; or a
    memref, which is filled. `is_array` tells which items are operands.

    With `status`, the first result is 0 for success, -1 at the end of the file
    and 1 for an error, and `report` also describes a failure on standard error.
    Numbers that were not read are zero, and such elements keep their values.
    Without `status`, a failure stops the program. `--braid-to-llvm` turns the
    op into runtime calls.

    Rules:

    1. An item is a number, or a ranked tensor or strided memref of numbers.
       Those are integers of 1, 8, 16, 32 or 64 bits, `index`, `f16`, `bf16`,
       `f32` and `f64`.
    2. `rewind` needs a path, which is not empty and holds no zero byte.
    3. `report` needs `status`.
    4. `is_array` is true once for each operand, and the results match the list.

    ```mlir
    %n = braid.read (index)
    %status, %x, %full = braid.read status from "in.txt"
        (f64, %empty : tensor<?xi32>)
    ```
  }];
  let arguments = !con((ins Variadic<AnyType>:$arrays,
      DenseBoolArrayAttr:$is_array), options);
  let results = (outs Optional<I32>:$status, Variadic<AnyType>:$values);
  let extraClassDeclaration = [{
    /// A number has no operand, and a memref no result.
    struct Item {
      ::mlir::OpOperand *array;
      ::mlir::Value result;
    };
    ::llvm::SmallVector<Item> getItems();
  }];
}

def Braid_WriteOp : Braid_TransferOp<"write"> {
  let summary = "Writes numbers as text";
  let description = [{
    Writes a list of numbers, tensors and memrefs, and ends the line. Each row
    of an array of rank 2 or more has a line of its own. The text goes to
    standard output, `to stderr`, or to a named file. The first write to a file,
    one after a read of it and one with `rewind` replace it; others add to it.
    `status` and `report` are as for `braid.read`. `--braid-to-llvm` turns the
    op into runtime calls.

    Rules:

    1. The items have the types that `braid.read` accepts.
    2. `rewind` needs a path, which is not empty and holds no zero byte.
    3. `report` needs `status`.
    4. The op does not have both a path and `to_stderr`.

    ```mlir
    braid.write (%step : index, %energy : f64)
    %status = braid.write status to "out.txt" (%grid : tensor<?x?xi8>)
    ```
  }];
  let arguments = !con((ins Variadic<AnyType>:$items), options,
      (ins UnitAttr:$to_stderr));
  let results = (outs Optional<I32>:$status);
}

#endif // BRAID_GUARD_OPS_TD
