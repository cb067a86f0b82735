#ifndef BRAID_TRANSFORMS_INLINE_LIKELIHOOD_H
#define BRAID_TRANSFORMS_INLINE_LIKELIHOOD_H

#include "mlir/IR/Block.h"
#include "llvm/ADT/DenseMap.h"

namespace mlir::braid::inlining {

/// Estimates how likely each block is to run when `entry` does, or in a loop,
/// on one iteration. It is 0 for a cold block: one that only an exception or an
/// unlikely branch leads to, or from which every path ends in `unreachable`.
class BlockLikelihoods {
public:
  explicit BlockLikelihoods(Block &entry);

  float lookup(Block *block) const {
    return block == alwaysRuns ? 1 : nodes.lookup(block).likelihood;
  }
  bool isInLoop(Block *block) const { return nodes.lookup(block).cycle; }

private:
  struct Node {
    float likelihood = 0;
    /// Numbers the sets of blocks that can reach each other, from 1.
    unsigned cycle = 0;
    bool isDeadEnd = false;
    bool isDone = false;
  };

  void propagate(Block *block);

  /// Spares the commonest region, of one block, a map.
  Block *alwaysRuns = nullptr;
  DenseMap<Block *, Node> nodes;
};

} // namespace mlir::braid::inlining

#endif // BRAID_TRANSFORMS_INLINE_LIKELIHOOD_H
