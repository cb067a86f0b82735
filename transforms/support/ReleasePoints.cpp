#include "braid/transforms/support/ReleasePoints.h"

#include "braid/transforms/support/Editing.h"
#include "llvm/ADT/MapVector.h"

using namespace mlir;
using namespace mlir::braid;

static OpBuilder::InsertPoint atStart(Block *block) {
  return {block, block->begin()};
}

static OpBuilder::InsertPoint after(Operation *op) {
  return {op->getBlock(), std::next(op->getIterator())};
}

OpBuilder::InsertPoint braid::getPointAfterDefinition(Value value) {
  Operation *op = value.getDefiningOp();
  return op ? after(op) : atStart(value.getParentBlock());
}

SmallVector<ReleasePoint, 1>
braid::findReleasePoints(Value value, Block *start,
                         ArrayRef<OpOperand *> uses) {
  // A use in a nested region counts as one by the op that holds the region.
  llvm::SmallMapVector<Block *, ReleasePoint, 1> live;
  live[start];
  for (OpOperand *use : uses) {
    Operation *user =
        start->getParent()->findAncestorOpInRegion(*use->getOwner());
    ReleasePoint &last = live[user->getBlock()];
    if (!last.lastUser || last.lastUser->isBeforeInBlock(user))
      last = {after(user), user};
    if (last.lastUser == user)
      last.lastUses.push_back(use);
  }
  // The search backwards from the uses stops at `start`, which comes first.
  for (unsigned i = 1; i < live.size(); ++i)
    for (Block *predecessor : live.begin()[i].first->getPredecessors())
      live[predecessor];

  auto isLiveIn = [&](Block *block) {
    return block != start && live.contains(block);
  };
  SmallVector<ReleasePoint, 1> points;
  for (auto &[block, last] : live) {
    if (llvm::any_of(block->getSuccessors(), isLiveIn)) {
      for (Block *successor : block->getSuccessors())
        if (!isLiveIn(successor) && successor->hasOneUse())
          points.push_back({atStart(successor)});
    } else if (last.lastUser) {
      points.push_back(std::move(last));
    } else {
      points.push_back({value.getParentBlock() == start
                            ? getPointAfterDefinition(value)
                            : atStart(start)});
    }
  }
  return points;
}

void braid::splitEdgesForRelease(Operation *branch,
                                 function_ref<bool(Value)> isTracked) {
  if (branch->getNumSuccessors() < 2)
    return;
  for (BlockOperand &edge : branch->getBlockOperands())
    if (!edge.get()->hasOneUse() ||
        llvm::any_of(edge.get()->getArguments(), isTracked))
      splitEdge(edge);
}
