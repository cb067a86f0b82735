#ifndef BRAID_TRANSFORMS_BUFFERIZE_IN_PLACE_PLAN_H
#define BRAID_TRANSFORMS_BUFFERIZE_IN_PLACE_PLAN_H

#include "braid/transforms/bufferize/ir/Ops.h"
#include "llvm/ADT/MapVector.h"

namespace mlir::braid::bufferize {

/// Which operands of a function cannot stay in their buffers.
struct InPlacePlan {
  struct OutOfPlace {
    /// The new buffer needs the contents, and not just the shape.
    bool isCopy;
    Note note;
    bool isCancelled = false;
  };
  llvm::MapVector<OpOperand *, OutOfPlace> outOfPlace;

  /// A carried value, or a result of a branch or call, that always has the
  /// buffer of an earlier value. That is `operand`, after any copy, or else
  /// `value`.
  struct Forward {
    Value from, value;
    OpOperand *operand = nullptr;
  };
  SmallVector<Forward> forwards;

  /// Insertions of a slice that already lies where it goes, or is undefined.
  SmallVector<Operation *> finishedInsertions;

  /// The results of a function that may stay in its arguments.
  SmallVector<GiveOp> needlessGives;

  /// Slices that alone keep a larger tensor from being updated in place. With
  /// a copy of each where it is defined, there is a better plan.
  llvm::MapVector<Value, Note> obstacles;

  /// An insertion whose destination has to be copied, and the extraction that
  /// its slice began as. If the copy comes before that, the slice needs none.
  struct LateCopy {
    Operation *extraction, *insertion;
    Note note;
  };
  SmallVector<LateCopy> lateCopies;

  /// Puts these copies and those of the obstacles in the IR, for a new plan.
  /// Returns whether there are any.
  bool applyEarlyCopies() const;

  /// Some op has to write its operand in place, and those that cannot.
  bool hasForcedWrite = false;
  SmallVector<std::pair<OpOperand *, Note>> refusals;

  LogicalResult apply() const;
  void print(raw_ostream &out, AsmState &names) const;
};

/// Reports that the owner of `operand` cannot write it in place.
void reportOutOfPlace(OpOperand &operand, Note note);

} // namespace mlir::braid::bufferize

#endif // BRAID_TRANSFORMS_BUFFERIZE_IN_PLACE_PLAN_H
