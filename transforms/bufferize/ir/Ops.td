// What the stages of the bufferizer leave in the IR for one another. None of it
// reaches the output, and none of it is promised to stay as it is.

include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/EnumAttr.td"
include "mlir/IR/OpBase.td"
include "mlir/Interfaces/InferTypeOpInterface.td"

def Internal_Dialect : Dialect {
  let name = "braid_internal";
  let cppNamespace = "::mlir::braid::bufferize";
  let useDefaultAttributePrinterParser = 1;
  let hasOperationAttrVerify = 1;
}

def Internal_Reason : I32EnumAttr<"Reason",
    "why a buffer is allocated or copied", [
  I32EnumAttrCase<"DestinationInUse", 0, "destination_in_use">,
  I32EnumAttrCase<"Snapshot", 1, "snapshot">,
  I32EnumAttrCase<"KeptMemRef", 2, "kept_memref">,
  I32EnumAttrCase<"Result", 3, "result">,
  I32EnumAttrCase<"Argument", 4, "argument">,
  I32EnumAttrCase<"AsyncArgument", 5, "async_argument">,
  I32EnumAttrCase<"BlockArgument", 6, "block_argument">,
  I32EnumAttrCase<"RegionResult", 7, "region_result">,
  I32EnumAttrCase<"DetachedTask", 8, "detached_task">,
  I32EnumAttrCase<"TaskValue", 9, "task_value">,
  I32EnumAttrCase<"ReadOnly", 10, "read_only">,
  I32EnumAttrCase<"Borrowed", 11, "borrowed">,
  I32EnumAttrCase<"MayAlias", 12, "may_alias">,
  I32EnumAttrCase<"OtherOperand", 13, "other_operand">,
  I32EnumAttrCase<"NextIteration", 14, "next_iteration">,
  I32EnumAttrCase<"StillNeeded", 15, "still_needed">,
  I32EnumAttrCase<"BufferInUse", 16, "buffer_in_use">,
  I32EnumAttrCase<"BranchResult", 17, "branch_result">,
  I32EnumAttrCase<"SharedInit", 18, "shared_init">,
  I32EnumAttrCase<"SliceMoves", 19, "slice_moves">,
  I32EnumAttrCase<"SliceOverlaps", 20, "slice_overlaps">,
  I32EnumAttrCase<"SliceOverwritten", 21, "slice_overwritten">,
  I32EnumAttrCase<"ParallelInsertion", 22, "parallel_insertion">,
  I32EnumAttrCase<"NewTensor", 23, "new_tensor">,
  I32EnumAttrCase<"MovesElements", 24, "moves_elements">,
  I32EnumAttrCase<"Layout", 25, "layout">,
  I32EnumAttrCase<"AllocatingOp", 26, "allocating_op">,
  I32EnumAttrCase<"NoSpare", 27, "no_spare">,
  I32EnumAttrCase<"Growth", 28, "growth">,
  I32EnumAttrCase<"StaysTensor", 29, "stays_tensor">]> {
  let cppNamespace = Internal_Dialect.cppNamespace;
}

def Internal_ConventionAttr : AttrDef<Internal_Dialect, "Convention"> {
  let mnemonic = "convention";
  let summary = "marks an internal function, and says what it does to tensors";
  let description = [{
    `writes` lists the arguments that it may write, and `ignores` those of them
    whose contents it never reads. `returns` has for each result the argument
    that it is, and `views` the one that it is a view of, or -1.
  }];
  let parameters = (ins
    OptionalParameter<"::mlir::DenseI64ArrayAttr">:$writes,
    OptionalParameter<"::mlir::DenseI64ArrayAttr">:$ignores,
    OptionalParameter<"::mlir::DenseI64ArrayAttr">:$returns,
    OptionalParameter<"::mlir::DenseI64ArrayAttr">:$views);
  let assemblyFormat = "`<` struct(params) `>`";
}

class Internal_Op<string mnemonic, list<Trait> traits = []>
    : Op<Internal_Dialect, mnemonic, traits>;

def Internal_LocationAttr
    : Attr<CPred<"::llvm::isa<::mlir::LocationAttr>($_self)">, "location"> {
  let storageType = "::mlir::LocationAttr";
  let returnType = "::mlir::LocationAttr";
  let convertFromStorage = "$_self";
}

// `use` is the place that forces the op, if that is not its own.
defvar note = (ins Internal_Reason:$reason, 
                   OptionalAttr<Internal_LocationAttr>:$use);

class Internal_NewBufferOp<string mnemonic>
    : Internal_Op<mnemonic, [SameOperandsAndResultType]> {
  let arguments = !con((ins AnyTensor:$source), note);
  let results = (outs AnyTensor:$result);
  let assemblyFormat = "$source `because` $reason attr-dict `:` type($result)";
}

def Internal_CopyOp : Internal_NewBufferOp<"copy"> {
  let summary = "A new buffer with the contents of a tensor";
}

def Internal_FreshOp : Internal_NewBufferOp<"fresh"> {
  let summary = "A new buffer with the shape of a tensor";
}

class Internal_ViewOp<string mnemonic>
    : Internal_Op<mnemonic, [SameOperandsAndResultType]> {
  let arguments = (ins AnyTensor:$source);
  let results = (outs AnyTensor:$result);
  let assemblyFormat = "$source attr-dict `:` type($result)";
}

def Internal_DiscardOp : Internal_ViewOp<"discard"> {
  let summary = "The memory of a tensor, with contents that nothing needs";
}

def Internal_DestinationOp : Internal_ViewOp<"destination"> {
  let summary = "A tensor that its one user must not copy, not even for a layout";
  let hasVerifier = 1;
}

def Internal_GiveOp : Internal_Op<"give"> {
  let summary = "Gives up the ownership of a buffer";
  let description = [{
    The result has the contents of the operand in a buffer that nothing else
    uses, and whoever receives it must free it. That is the operand's own buffer
    if the function owns it and needs it no more, and else a copy.
  }];
  let arguments = !con((ins AnyType:$source), note);
  let results = (outs AnyType:$result);
  let assemblyFormat = [{
    $source `because` $reason attr-dict `:` type($source) `to` type($result)
  }];
  let hasVerifier = 1;
}

def Internal_TakeOp : Internal_Op<"take", [AllTypesMatch<["source", "result"]>]> {
  let summary = "Takes over a buffer that was given or allocated elsewhere";
  let description = [{
    It is the only user of its operand. It has a reason if the allocation is to
    be reported as the bufferizer's.
  }];
  let arguments = (ins AnyType:$source, OptionalAttr<Internal_Reason>:$reason);
  let results = (outs AnyType:$result);
  let assemblyFormat = [{
    $source (`because` $reason^)? attr-dict `:` type($result)
  }];
  let hasVerifier = 1;
}

def Internal_KeepAliveOp : Internal_Op<"keep_alive"> {
  let summary = "Reads a buffer in the name of asynchronous work that has ended";
  let arguments = (ins AnyTypeOf<[AnyTensor, AnyRankedOrUnrankedMemRef]>:$source);
  let assemblyFormat = "$source attr-dict `:` type($source)";
}

def Internal_AllocOp : Internal_Op<"alloc"> {
  let summary = "An allocation of the bufferizer's";
  let arguments = !con((ins Variadic<Index>:$sizes), note);
  let results = (outs AnyMemRef:$result);
  let assemblyFormat = [{
    `(` $sizes `)` `because` $reason attr-dict `:` type($result)
  }];
  let hasVerifier = 1;
}

def Internal_MemCopyOp : Internal_Op<"memcpy", [SameOperandsElementType]> {
  let summary = "A copy of the bufferizer's";
  let arguments = !con((ins AnyRankedOrUnrankedMemRef:$source,
                            AnyRankedOrUnrankedMemRef:$target), note);
  let assemblyFormat = [{
    $source `,` $target `because` $reason attr-dict `:` type($source) `to`
    type($target)
  }];
}

def Internal_FreeOp : Internal_Op<"free"> {
  let summary = "A deallocation of the bufferizer's";
  let arguments = (ins AnyRankedOrUnrankedMemRef:$source);
  let assemblyFormat = "$source attr-dict `:` type($source)";
}

class Internal_HiddenOpBase<string mnemonic, list<Trait> traits = []>
    : Internal_Op<mnemonic, traits> {
  let description = [{
    It has the operands, results and regions of that op, and the stages turn
    its tensors into memrefs as for any other. The attributes hold all that is
    needed to put the op back. It only reads its operands. Its results cannot be
    written, and may be views of the `viewed` operands.
  }];
  let arguments = (ins Variadic<AnyType>:$inputs, StrAttr:$op_name,
                       OptionalAttr<AnyAttr>:$op_properties,
                       DictionaryAttr:$op_attributes,
                       TypeAttrOf<FunctionType>:$signature,
                       TypeArrayAttr:$argument_types,
                       DenseI32ArrayAttr:$viewed);
  let results = (outs Variadic<AnyType>:$outputs);
  let regions = (region VariadicRegion<AnyRegion>:$bodies);
}

def Internal_HiddenOp : Internal_HiddenOpBase<"hidden"> {
  let summary = "Stands for an op that stays on tensors";
}

def Internal_HiddenExitOp : Internal_HiddenOpBase<"hidden_exit", [Terminator]> {
  let summary = "Stands for a terminator that stays on tensors";
}
