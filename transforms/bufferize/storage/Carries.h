#ifndef BRAID_TRANSFORMS_BUFFERIZE_STORAGE_CARRIES_H
#define BRAID_TRANSFORMS_BUFFERIZE_STORAGE_CARRIES_H

#include "Ownership.h"

namespace mlir::braid::bufferize {

/// A bundle where it arrives.
struct Join {
  Bundle bundle;
  SmallVector<unsigned, 1> carries = {};
  SmallVector<Group *> outside = {};
  /// Stands for all that the edges bring.
  Group *incoming = nullptr;
};

/// Takes handles across the edges of control flow.
class CarryPlanner : public OwnershipTracker {
public:
  using OwnershipTracker::OwnershipTracker;

  /// Walks `block` in the scope `inner`, up to and including its exit.
  EdgeState walkTo(Scope &inner, Block &block, Edge exit, ValueRange targets,
                   ArrayRef<Value> handed = {});

  unsigned addExit(Operation *op, Handles inputs);
  /// Bundles the values of the edges, and carries their handles out of `op`.
  SmallVector<Join> joinEdges(Operation *op,
                              MutableArrayRef<EdgeState> edgeStates,
                              ValueRange targets);
  SmallVector<unsigned> joinSpares(Operation *op,
                                   MutableArrayRef<EdgeState> edgeStates);
  /// Defines the join's `targets`, with one output of each of its carries.
  Group *bind(const Join &join, HandleId Carry::*output, ValueRange targets,
              ArrayRef<Group *> bases);
  void closeLoop(EdgeState &back, ArrayRef<Join> heads,
                 ArrayRef<unsigned> spares);
  void markConstant(Carry &carry, HandleId handle);
  void confirmValueSlots();

  /// A value that is a whole allocation, if the value slot of `carry` holds up.
  struct Whole {
    HandleId handle;
    std::optional<unsigned> carry;
  };
  DenseMap<Value, Whole> wholes;
  /// For each carry with a value slot, the values on its edges.
  DenseMap<unsigned, SmallVector<Value, 2>> slotSources;
};

} // namespace mlir::braid::bufferize

#endif // BRAID_TRANSFORMS_BUFFERIZE_STORAGE_CARRIES_H
