#ifndef BRAID_TRANSFORMS_BUFFERIZE_CARRIES_H
#define BRAID_TRANSFORMS_BUFFERIZE_CARRIES_H

#include "Ownership.h"

namespace mlir::braid::bufferize {

/// A bundle where it arrives.
struct Landing {
  Bundle bundle;
  SmallVector<unsigned, 1> carries = {};
  SmallVector<Group *> outside = {};
  /// Stands for what the values inherit.
  Group *legacy = nullptr;
};

/// Takes handles across the edges of control flow.
class CarryPlanner : public OwnershipTracker {
protected:
  using OwnershipTracker::OwnershipTracker;

  /// Walks `block` in the scope `inner`, up to and including its exit.
  Arrival walkTo(Scope &inner, Block &block, Edge exit, ValueRange targets,
                 ArrayRef<Value> handed = {});

  unsigned addExit(Operation *op, Handles inputs);
  /// Bundles the values of the edges, and carries their handles out of `op`.
  SmallVector<Landing> land(Operation *op, MutableArrayRef<Arrival> arrivals,
                            ValueRange targets);
  SmallVector<unsigned> landSpares(Operation *op,
                                   MutableArrayRef<Arrival> arrivals);
  /// Defines the landing's `targets`, with one output of each of its carries.
  Group *bind(const Landing &landing, HandleId Carry::*output,
              ValueRange targets, ArrayRef<Group *> pins);
  void closeLoop(Arrival &back, ArrayRef<Landing> heads,
                 ArrayRef<unsigned> spares);
  void markConstant(Carry &carry, HandleId handle);
  void findTwins();

  /// A value that is a whole allocation, if the twin of `carry` holds up.
  struct Whole {
    HandleId handle;
    std::optional<unsigned> carry;
  };
  DenseMap<Value, Whole> wholes;
  /// For each carry with a twin, the values on its edges.
  DenseMap<unsigned, SmallVector<Value, 2>> twinSources;
};

} // namespace mlir::braid::bufferize

#endif // BRAID_TRANSFORMS_BUFFERIZE_CARRIES_H
