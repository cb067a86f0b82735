#ifndef BRAID_TRANSFORMS_BUFFERIZE_ANALYSIS_LIFETIMES_H
#define BRAID_TRANSFORMS_BUFFERIZE_ANALYSIS_LIFETIMES_H

#include "mlir/IR/Operation.h"
#include "llvm/ADT/DenseMap.h"

namespace mlir::braid::bufferize {

/// Where in each block each value is last used. A use in a nested region counts
/// as one by each op around it.
class Lifetimes {
public:
  Lifetimes(Operation *function, function_ref<bool(OpOperand &)> isUse);

  /// The values that no later op in the block of `op` uses.
  ArrayRef<Value> getEndingAt(Operation *op) const;

  /// The values from outside that `block` uses.
  ArrayRef<Value> getCaptures(Block *block) const;

  bool isUsedIn(Value value, Block *block) const {
    return lastUses.contains({value, block});
  }
  bool isCapturedBy(Value value, Operation *op) const;

  /// Whether the block of `op` uses `value` after `op`.
  bool isUsedAfter(Value value, Operation *op) const;

  /// The last op in `block`, at any depth, that uses `value`. May be null.
  Operation *getLastUser(Value value, Block *block) const {
    return lastUses.lookup({value, block}).user;
  }

private:
  struct LastUse {
    Operation *inBlock = nullptr, *user = nullptr;
  };
  DenseMap<std::pair<Value, Block *>, LastUse> lastUses;
  DenseMap<Operation *, SmallVector<Value, 2>> endingAt;
  DenseMap<Block *, SmallVector<Value, 2>> captures;
};

/// Whether `use` can be the last one that ever sees its value.
bool isFinalUse(OpOperand &use, const Lifetimes &lifetimes);

/// Goes through blocks in order, and tells a subclass as values are born and
/// die. A value dies in the block that defines it, or in a branch that it is
/// handed to. Any other region sees it alive throughout.
class LifetimeWalker {
public:
  explicit LifetimeWalker(const Lifetimes &lifetimes) : lifetimes(lifetimes) {}
  virtual ~LifetimeWalker() = default;

protected:
  virtual void visit(Operation *op) = 0;
  virtual void retain(Value value) = 0;
  virtual void release(Value value) = 0;

  void define(Value value);
  bool isAlive(Value value) const { return homes.contains(value); }
  Block *getHome(Value value) const { return homes.lookup(value); }
  bool diesAt(Value value, Operation *op) const {
    return getHome(value) == op->getBlock() &&
           !lifetimes.isUsedAfter(value, op);
  }

  /// Visits all but the terminator. The arguments must be defined by now.
  /// `handed` dies in this block; see `getDyingAt`.
  void walk(Block &block, ArrayRef<Value> handed = {});

  SmallVector<Value> getDyingAt(Operation *op) const;
  void kill(Value value);
  /// Kills what dies at `op` and is not needed by its regions.
  void killOperands(Operation *op);

  const Lifetimes &lifetimes;
  /// The op before which a value that dies now may be freed.
  Operation *cursor = nullptr;

private:
  DenseMap<Value, Block *> homes;
};

} // namespace mlir::braid::bufferize

#endif // BRAID_TRANSFORMS_BUFFERIZE_ANALYSIS_LIFETIMES_H
