// Passes an outcome out of a region, through its terminator.

#ifndef BRAID_TRANSFORMS_GUARDS_EXITS_H
#define BRAID_TRANSFORMS_GUARDS_EXITS_H

#include "Outcomes.h"
#include "braid/transforms/support/ControlFlow.h"

namespace mlir::braid::guards {

/// A lowered block, whose terminator does not yet pass on the outcome.
struct Exit {
  Operation *terminator;
  Outcome outcome;

  /// The operands of the terminator, less a loop's condition.
  MutableArrayRef<OpOperand> getSlots() const;
};

/// The slot in which each of the guard's values leaves a region. One that has
/// none is the same on each path, and is defined outside.
using SlotAssignment = SmallVector<std::optional<unsigned>, 2>;

/// Makes each assigned slot hold its value of the guard on failure.
void selectOnFailure(Exit &exit, const SlotAssignment &assignment, Value zero);

/// Makes `exits`, which are in `flow` and lead to one place, pass on their
/// outcomes, and returns the outcome there. `addSlots` makes that place take
/// more values of the given types, and returns all that it takes.
Outcome passOn(MutableArrayRef<Exit> exits, ControlFlow flow, Value zero,
               function_ref<ValueRange(TypeRange)> addSlots);

} // namespace mlir::braid::guards

#endif // BRAID_TRANSFORMS_GUARDS_EXITS_H
