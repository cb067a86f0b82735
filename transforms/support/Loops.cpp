#include "braid/transforms/support/Loops.h"

#include "mlir/IR/RegionGraphTraits.h"
#include "mlir/Interfaces/ControlFlowInterfaces.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "mlir/Interfaces/LoopLikeInterface.h"
#include "llvm/ADT/SCCIterator.h"

using namespace mlir;

SmallPtrSet<Block *, 4> braid::findBlocksInLoops(Block &entry) {
  SmallPtrSet<Block *, 4> blocks;
  if (entry.empty() || entry.hasNoSuccessors())
    return blocks;
  for (auto cycle = llvm::scc_begin(&entry); !cycle.isAtEnd(); ++cycle)
    if (cycle.hasCycle())
      blocks.insert(cycle->begin(), cycle->end());
  return blocks;
}

/// A region is taken to repeat unless its op says how control flows through it.
static bool mayRepeat(Region *region) {
  Operation *op = region->getParentOp();
  if (auto branch = dyn_cast<RegionBranchOpInterface>(op))
    return op->getNumRegions() <= 2 &&
           branch.isRepetitiveRegion(region->getRegionNumber());
  return !isa<FunctionOpInterface>(op);
}

bool braid::LoopFinder::isIn(Operation *op, bool loopsOnly) {
  for (; !isa<FunctionOpInterface>(op); op = op->getParentOp()) {
    if (isa<LoopLikeOpInterface>(op->getParentOp()) ||
        (!loopsOnly && mayRepeat(op->getParentRegion())))
      return true;
    if (op->getBlock()->isEntryBlock())
      continue;
    auto [entry, isNew] = looping.try_emplace(op->getParentRegion());
    if (isNew)
      entry->second = findBlocksInLoops(entry->first->front());
    if (entry->second.contains(op->getBlock()))
      return true;
  }
  return false;
}
