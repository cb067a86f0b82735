#include "braid/transforms/bufferize/analysis/Lifetimes.h"

#include "braid/dialect/TaskInterfaces.h"
#include "braid/transforms/bufferize/analysis/Semantics.h"
#include "braid/transforms/support/Walk.h"

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::braid::bufferize;

Lifetimes::Lifetimes(Operation *function,
                     function_ref<bool(OpOperand &)> isUse) {
  // The map's own order would differ from run to run.
  SmallVector<std::pair<Value, Block *>> order;
  braid::walkAhead<WalkOrder::PreOrder>(function, [&](Operation *user) {
    for (OpOperand &operand : user->getOpOperands()) {
      if (!isUse(operand))
        continue;
      Value value = operand.get();
      Region *home = value.getParentRegion();
      for (Operation *op = user; op != function; op = op->getParentOp()) {
        auto [entry, isNew] = lastUses.try_emplace({value, op->getBlock()});
        if (isNew)
          order.push_back(entry->first);
        bool isKnown = entry->second.inBlock == op;
        entry->second = {op, user};
        if (isKnown || op->getParentRegion() == home)
          break;
      }
    }
  });
  for (auto [value, block] : order) {
    endingAt[lastUses.at({value, block}).inBlock].push_back(value);
    if (value.getParentBlock() != block)
      captures[block].push_back(value);
  }
}

ArrayRef<Value> Lifetimes::getEndingAt(Operation *op) const {
  auto found = endingAt.find(op);
  return found == endingAt.end() ? ArrayRef<Value>() : found->second;
}

ArrayRef<Value> Lifetimes::getCaptures(Block *block) const {
  auto found = captures.find(block);
  return found == captures.end() ? ArrayRef<Value>() : found->second;
}

bool Lifetimes::isCapturedBy(Value value, Operation *op) const {
  for (Region &region : op->getRegions())
    for (Block &block : region)
      if (isUsedIn(value, &block))
        return true;
  return false;
}

bool Lifetimes::isUsedAfter(Value value, Operation *op) const {
  Operation *last = lastUses.lookup({value, op->getBlock()}).inBlock;
  return last && last != op && op->isBeforeInBlock(last);
}

bool bufferize::isFinalUse(OpOperand &use, const Lifetimes &lifetimes) {
  Value value = use.get();
  for (Operation *op = use.getOwner();; op = op->getParentOp()) {
    if (lifetimes.isUsedAfter(value, op))
      return false;
    if (op->getParentRegion() == value.getParentRegion())
      return true;
    Operation *parent = op->getParentOp();
    std::optional<ControlFlow> flow = matchGenericControlFlow(parent);
    if (flow ? flow->isLoop() : !isa<TaskOpInterface>(parent))
      return false;
  }
}

void LifetimeWalker::define(Value value) {
  homes[value] = value.getParentBlock();
  retain(value);
}

void LifetimeWalker::kill(Value value) {
  if (homes.erase(value))
    release(value);
}

SmallVector<Value> LifetimeWalker::getDyingAt(Operation *op) const {
  // Few values are alive at once, so their table is the cheaper one to ask.
  if (!op->getNumRegions() &&
      llvm::none_of(op->getOperands(),
                    [&](Value value) { return isAlive(value); }))
    return {};
  return llvm::filter_to_vector(lifetimes.getEndingAt(op), [&](Value value) {
    return getHome(value) == op->getBlock();
  });
}

void LifetimeWalker::killOperands(Operation *op) {
  for (Value value : getDyingAt(op))
    if (!lifetimes.isCapturedBy(value, op))
      kill(value);
}

void LifetimeWalker::walk(Block &block, ArrayRef<Value> handed) {
  auto killIfUnused = [&](ValueRange values) {
    for (Value value : values)
      if (isAlive(value) && !lifetimes.isUsedIn(value, &block))
        kill(value);
  };

  // An earlier branch has let the handed values die.
  for (Value value : handed) {
    if (!isAlive(value))
      retain(value);
    homes[value] = &block;
  }
  cursor = &block.front();
  killIfUnused(handed);
  killIfUnused(block.getArguments());

  for (Operation &op : block.without_terminator()) {
    braid::prefetchAfter(&op);
    cursor = &op;
    visit(&op);
    cursor = op.getNextNode();
    for (Value value : getDyingAt(&op))
      kill(value);
    killIfUnused(op.getResults());
  }
}
