#ifndef BRAID_TRANSFORMS_SUPPORT_LOOPS_H
#define BRAID_TRANSFORMS_SUPPORT_LOOPS_H

#include "mlir/IR/Operation.h"
#include "llvm/ADT/SmallPtrSet.h"

namespace mlir::braid {

/// Returns the blocks after `entry` that can branch back to themselves.
SmallPtrSet<Block *, 4> findBlocksInLoops(Block &entry);

/// Reads the branches of each region once, so they must not change.
class LoopFinder {
public:
  /// Whether a loop of the same function runs `op`.
  bool isInLoop(Operation *op);

private:
  DenseMap<Region *, SmallPtrSet<Block *, 4>> looping;
};

} // namespace mlir::braid

#endif // BRAID_TRANSFORMS_SUPPORT_LOOPS_H
