// The questions that follow a value forwards through the graph.

#include "Flow.h"

#include "braid/transforms/support/ControlFlow.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "llvm/ADT/SetVector.h"

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::braid::plan_memory;

/// The most values that one question looks at.
static constexpr unsigned maxFollowed = 1024;
/// Choosing among their places takes a test for each pair.
static constexpr size_t maxHolders = 8;

bool Flow::isSurelyFreed(Value value) const {
  DenseSet<std::pair<Value, Block *>> assumed;
  unsigned budget = maxFollowed / 4;
  return isSurelyFreed(value, value.getParentBlock(), assumed, budget);
}

/// A value that comes around a loop is freed if it is on each way out.
bool Flow::isSurelyFreed(Value value, Block *block,
                         DenseSet<std::pair<Value, Block *>> &assumed,
                         unsigned &budget) const {
  if (!budget)
    return false;
  --budget;
  if (!assumed.insert({value, block}).second)
    return true;
  auto isFreed = [&](Value next) {
    return isSurelyFreed(next, next.getParentBlock(), assumed, budget);
  };
  auto isFreedWithin = [&](Region &region) {
    return isSurelyFreed(value, &region.front(), assumed, budget);
  };
  bool found = llvm::any_of(value.getUses(), [&](OpOperand &use) {
    Operation *user = block->findAncestorOpInBlock(*use.getOwner());
    if (!user || user->getNumSuccessors() > 1)
      return false;
    if (user != use.getOwner()) {
      std::optional<ControlFlow> flow = ControlFlow::match(user);
      return flow && !flow->isLoop() &&
             llvm::all_of(user->getRegions(), isFreedWithin);
    }
    if (auto next = targets.find(&use); next != targets.end())
      return llvm::all_of(next->second, isFreed);
    return isa<memref::DeallocOp>(user) ||
           (isa<memref::CastOp, memref::ExtractStridedMetadataOp,
                memref::ReinterpretCastOp>(user) &&
            isFreed(user->getResult(0)));
  });
  assumed.erase({value, block});
  return found;
}

std::optional<SmallVector<Value>> Flow::findHolders(Value value) const {
  Operation *op = value.getDefiningOp();
  int64_t from = getUses(value).carriedFrom;
  SmallVector<Value> holders;
  if (from >= timeline.get(op).begin)
    return holders;

  // The blocks of the loops that go around with it.
  SmallPtrSet<Block *, 4> bodies;
  Operation *outermost = op;
  for (; timeline.get(outermost).begin > from;
       outermost = outermost->getParentOp()) {
    if (!timeline.getCycle(outermost->getBlock()).isEmpty())
      return std::nullopt;
    if (ControlFlow::match(outermost->getParentOp()))
      bodies.insert(outermost->getBlock());
  }

  SetVector<unsigned> reached;
  reached.insert(ids.at(value));
  for (size_t i = 0; i < reached.size(); ++i) {
    Value alias = nodes[reached[i]].value;
    if (!outermost->isAncestor(alias.getParentRegion()->getParentOp()))
      continue;
    if (isa<BlockArgument>(alias) && bodies.contains(alias.getParentBlock()))
      holders.push_back(alias);
    reached.insert_range(nodes[reached[i]].successors);
    if (reached.size() > maxFollowed)
      return std::nullopt;
  }
  auto hasAddress = [&](Value holder) {
    return isa<BaseMemRefType>(holder.getType()) &&
           !mayBePoison.contains(holder);
  };
  if (holders.size() > maxHolders || !llvm::all_of(holders, hasAddress))
    return std::nullopt;
  return holders;
}

DenseSet<Value> Flow::findAliases(ArrayRef<Value> sources) const {
  DenseSet<Value> aliases;
  for (SmallVector<Value> pending(sources); !pending.empty();)
    if (Value value = pending.pop_back_val(); aliases.insert(value).second)
      for (unsigned id : nodes[ids.at(value)].successors)
        pending.push_back(nodes[id].value);
  return aliases;
}
