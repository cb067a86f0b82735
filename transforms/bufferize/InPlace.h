// Decides which writes may reuse the buffer of their operand. A write may if no
// other live value can see that buffer.

#ifndef BRAID_TRANSFORMS_BUFFERIZE_INPLACE_H
#define BRAID_TRANSFORMS_BUFFERIZE_INPLACE_H

#include "Markers.h"
#include "Semantics.h"
#include "llvm/ADT/MapVector.h"

namespace mlir::braid::bufferize {

struct InPlacePlan {
  /// An operand that gets a new buffer, as a Copy or a Fresh marker.
  struct Detour {
    Marker kind;
    Note note;
  };
  llvm::MapVector<OpOperand *, Detour> detours;

  /// A carried value, or a result of a branch or call, that always has the
  /// buffer of an earlier value. That is `operand`, after any detour, or else
  /// `value`.
  struct Forward {
    Value from, value;
    OpOperand *operand = nullptr;
  };
  SmallVector<Forward> forwards;

  /// Insertions of a slice that was updated where it lies.
  SmallVector<Operation *> finishedInsertions;

  /// Slices that alone keep a larger tensor from being updated in place. With
  /// a copy of each where it is defined, there is a better plan.
  llvm::MapVector<Value, Note> obstacles;
};

class Lifetimes;

/// Finds the values whose buffer a later op wants to update. Only those are
/// worth a copy where control flow merges; the others may share.
DenseSet<Value> findUpdatedValues(const Function &function,
                                  const Semantics &semantics,
                                  const Lifetimes &lifetimes);

/// Changes no IR. For an internal function it also fills in what callers need
/// to know, so callees must come first.
FailureOr<InPlacePlan> planInPlace(Function &function,
                                   const Semantics &semantics);

/// After this, each op may write the buffers of its operands as it likes.
void applyInPlacePlan(const InPlacePlan &plan);

} // namespace mlir::braid::bufferize

#endif // BRAID_TRANSFORMS_BUFFERIZE_INPLACE_H
