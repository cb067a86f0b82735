// The steps of `prepare`, in their order. None changes what a program computes.

#ifndef BRAID_TRANSFORMS_BUFFERIZE_PREPARE_STEPS_H
#define BRAID_TRANSFORMS_BUFFERIZE_PREPARE_STEPS_H

#include "braid/transforms/bufferize/analysis/Semantics.h"
#include "braid/transforms/bufferize/ir/Ops.h"

namespace mlir::braid::bufferize {

/// What a module holds, so that a step can be skipped without a walk.
struct Contents {
  /// The regions of several blocks, inner ones first.
  SmallVector<Region *> graphs;
  /// A `to_buffer`, or an allocation of the program's.
  bool hasMemRefs = false;
  /// An `async.call`, or a GPU op with a token.
  bool hasAsynchronousOps = false;
};

/// Replaces each op that the options leave on tensors by a `hidden` one.
FailureOr<Selection> hideStayingOps(Operation *module,
                                    const BufferizeOptions &options);

/// Reports each op that has tensors but cannot be bufferized.
FailureOr<Contents> verifyBufferizable(Operation *module,
                                       const BufferizeOptions &options,
                                       const Selection &selection);

/// Turns the branches of `region` into `scf` ops, if buffers pass between its
/// blocks or a loop of them has tensors, and if that loses nothing.
void liftBranches(Region &region, const Contents &contents);

/// A visible function that a loop calls is split in two here: an internal one
/// with the body, and a stub for outside callers.
FailureOr<Functions> chooseConventions(Operation *module,
                                       const Contents &contents,
                                       const BufferizeOptions &options,
                                       const Selection &selection);

/// Spells ops in the few forms that the later steps know, gives branches all
/// their regions, and awaits the tasks that only a branch awaits.
void normalize(Operation *function);

/// Gives each write the best destination that it can have: its own empty
/// tensor, or the place that its result is copied to.
void chooseDestinations(Operation *function, const Semantics &semantics);

/// Copies each tensor whose memory may change while it is in use.
void takeSnapshots(Operation *function, const Semantics &semantics,
                   SymbolTableCollection &symbols);

/// Replaces each poison memref by an empty one.
void replacePoisonMemRefs(Operation *module);

/// Decides which of the program's memrefs the bufferizer frees, and marks them.
void assignMemRefs(Functions &functions);

/// Keeps the buffers that an `async.call` or a GPU op uses until it is
/// complete.
void keepAliveUntilComplete(Operation *function);

/// Makes each block of a region of several own the tensors that it uses.
LogicalResult markBlockHandovers(Operation *function);

/// Marks where a buffer changes its owner because lifetimes are not nested
/// there: at calls and returns, and at tasks that outlive their block.
void markHandovers(Function &function, Functions &functions);

/// Wraps each tensor among `operands` in a `give`, and follows each among
/// `values` by a `take`.
void giveTensors(Edge operands, Reason reason);
void takeTensors(ValueRange values);

/// Makes each block receive as arguments the tensors that it needs from other
/// blocks, of those that `isPassed` accepts.
LogicalResult passTensorsAsArguments(Region &region,
                                     function_ref<bool(Value)> isPassed);

/// Replaces the values that have an entry in `names`, at any depth of `block`.
void replaceUsesIn(Block &block, const DenseMap<Value, Value> &names);

} // namespace mlir::braid::bufferize

#endif // BRAID_TRANSFORMS_BUFFERIZE_PREPARE_STEPS_H
