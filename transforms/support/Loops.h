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
  bool isInLoop(Operation *op) { return isIn(op, /*loopsOnly=*/true); }

  /// Also counts the other regions that run many times, such as the body of a
  /// `linalg.generic` or of a `gpu.launch`.
  bool isRepeated(Operation *op) { return isIn(op, /*loopsOnly=*/false); }

private:
  bool isIn(Operation *op, bool loopsOnly);

  DenseMap<Region *, SmallPtrSet<Block *, 4>> looping;
};

} // namespace mlir::braid

#endif // BRAID_TRANSFORMS_SUPPORT_LOOPS_H
