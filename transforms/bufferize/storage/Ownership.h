#ifndef BRAID_TRANSFORMS_BUFFERIZE_STORAGE_OWNERSHIP_H
#define BRAID_TRANSFORMS_BUFFERIZE_STORAGE_OWNERSHIP_H

#include "Families.h"
#include "Plan.h"
#include "braid/transforms/bufferize/analysis/Lifetimes.h"
#include "braid/transforms/support/ControlFlow.h"
#include "llvm/ADT/IntEqClasses.h"
#include "llvm/ADT/MapVector.h"

#include <deque>

namespace mlir::braid::bufferize {

/// Values that die together. Each lies in one of the group's handles, in one
/// of its bases, or in memory that is not this function's to free.
struct Group {
  SmallVector<HandleId, 1> handles = {};
  SmallVector<Group *, 1> bases = {};
  unsigned users = 0;
  /// A value may lie outside the handles, and in none of the bases either.
  bool mayBorrow = false;
  /// Its values are sure to lie in its one handle.
  bool isExact = false;
  /// The groups that its values pass into, which may borrow if it may.
  SmallVector<Group *, 1> successors = {};
};

using Handles = SmallVector<HandleId, 2>;

/// Where the ops of one block get and leave their spares.
struct Scope {
  unsigned depth;
  /// Gets a spare from outside the block. Null where nothing is pooled.
  std::function<HandleId(MemRefType)> borrow = nullptr;
  llvm::SmallMapVector<MemRefType, Handles, 4> pool = {};
};

/// What one edge brings to the places where its values arrive.
struct EdgeState {
  struct Slot {
    Value value;
    Handles handles = {};
    /// The groups that die with the edge, and those that live on.
    SmallVector<Group *, 1> absorbed = {}, outside = {};
    bool borrows = false;
  };
  Operation *op;
  Scope *scope;
  /// Empty where the value is none of this pass's business.
  SmallVector<Slot, 0> slots = {};
  /// Slots whose values may lie in the same allocation.
  SmallVector<std::pair<unsigned, unsigned>> links = {};
};

/// Slots that form one group where they arrive.
struct Bundle {
  SmallVector<unsigned, 1> slots;
  unsigned family;
  MemRefType type;
};

/// Tracks, during a walk, which group or pool has each handle.
class OwnershipTracker : public LifetimeWalker {
public:
  OwnershipTracker(const Lifetimes &lifetimes, const Families &families)
      : LifetimeWalker(lifetimes), families(families) {}

  HandleId makeHandle(MemRefType type, unsigned depth, Value adopted = nullptr,
                      HandleId ancestor = noHandle);
  Group *makeGroup(ArrayRef<HandleId> handles = {},
                   ArrayRef<Group *> bases = {});
  Group *getGroup(Value value) const { return groupOf.lookup(value); }
  /// `group` is null for a value in memory that needs no care.
  void define(Value value, Group *group);

  void hold(Group *group);
  void drop(Group *group);
  /// Kills `value`; the caller takes over the handles of what dies with it.
  void killKeepingHandles(Value value);
  /// Kills `value`, which a result of the op around it may view. What dies with
  /// it is freed now, or else never.
  void killAtExit(Value value, bool frees);

  HandleId takeSpare(Scope &from, MemRefType type, Operation *before);
  /// As `takeSpare`, but allocates rather than borrow.
  HandleId takeLocalSpare(Scope &from, MemRefType type, Operation *before);
  void putSpare(Scope &into, HandleId handle, Operation *before);

  /// Lets the operands of `op` die, and sorts their handles by the slot that
  /// needs them. Slots are the values of `targets` that have a family.
  EdgeState takeEdge(Operation *op, ValueRange values, ValueRange targets);

  SmallVector<Bundle> makeBundles(ValueRange targets,
                                  const llvm::IntEqClasses &classes) const;

  /// The handles that `bundle` needs from the edge: at most one for each value.
  /// If there are more, tests at run time find the ones that are spare.
  Handles pack(EdgeState &state, const Bundle &bundle);

  /// Makes `group` a successor of the values of `bundle` on one edge, and
  /// returns the groups that live on and may hold them.
  SmallVector<Group *> flowInto(Group *group, const EdgeState &state,
                                const Bundle &bundle);
  void propagateBorrowing();

  using LifetimeWalker::cursor;
  using LifetimeWalker::getDyingAt;
  using LifetimeWalker::lifetimes;

  const Families &families;
  StoragePlan plan;
  Scope *scope = nullptr;

private:
  void retain(Value value) override { hold(getGroup(value)); }
  void release(Value value) override { drop(getGroup(value)); }

  std::deque<Group> groups;
  DenseMap<Value, Group *> groupOf;
  /// If set, receives the groups that die, whose handles then stay with them.
  SmallVectorImpl<Group *> *deadGroups = nullptr;
};

} // namespace mlir::braid::bufferize

#endif // BRAID_TRANSFORMS_BUFFERIZE_STORAGE_OWNERSHIP_H
