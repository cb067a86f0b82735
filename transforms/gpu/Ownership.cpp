#include "Ownership.h"

#include "Tokens.h"
#include "braid/transforms/support/Editing.h"
#include "llvm/ADT/MapVector.h"

namespace mlir::braid::gpu_detail {
namespace {

using Uses = SmallVector<OpOperand *, 2>;

/// Whether the stream inside `value` goes straight from a task to one consumer.
/// Any other value may be read any number of times, so its producer waits for
/// the work, and what it holds is no stream.
bool isHandedOver(Value value) {
  return value.getDefiningOp<TaskOpInterface>() && value.hasOneUse() &&
         isAwaitedOnce(*value.use_begin());
}

class OwnershipBuilder {
public:
  explicit OwnershipBuilder(FunctionOpInterface function)
      : function(function), rewriter(function.getContext()) {}

  Ownership run();

private:
  /// A token, and the block that owns it from its start or its definition.
  struct Owned {
    Value token;
    Block *home;
  };

  void settleValues(Operation *op);
  void settleProduced(OpOperand &operand, bool isRead);
  void settleConsumed(Value value, Value token, Location loc);
  void splitEdges(Operation *branch);
  void collectTokens(Operation *op);
  void giveToTasks(Owned owned);
  void place(Value token, Block *home, ArrayRef<OpOperand *> uses);
  void endAt(Value token, Operation *op, ArrayRef<OpOperand *> uses);
  void drop(Value token, Block *block, Operation *after = nullptr);

  FunctionOpInterface function;
  IRRewriter rewriter;
  /// Tokens that stand for no stream.
  DenseSet<Value> empty;
  SmallVector<Owned> tokens;
  Ownership result;
};

void OwnershipBuilder::settleProduced(OpOperand &operand, bool isRead) {
  Operation *op = operand.getOwner();
  rewriter.setInsertionPoint(op);
  if (isRead)
    createHostWait(rewriter, op->getLoc(), operand.get());
  operand.set(UnrealizedConversionCastOp::create(
                  rewriter, op->getLoc(), operand.get().getType(), ValueRange())
                  .getResult(0));
  empty.insert(operand.get());
  result.moves.insert(&operand);
}

void OwnershipBuilder::settleConsumed(Value value, Value token, Location loc) {
  if (!holdsToken(value) || isHandedOver(value))
    return;
  rewriter.setInsertionPointAfterValue(token);
  if (!token.use_empty())
    rewriter.replaceAllUsesWith(token, createJoin(rewriter, loc, {}));
  empty.insert(token);
}

void OwnershipBuilder::settleValues(Operation *op) {
  if (auto task = dyn_cast<TaskOpInterface>(op)) {
    Block *body = &task.getTaskBody();
    for (auto [value, operand] : llvm::zip(
             task.getTaskResults(), body->getTerminator()->getOpOperands()))
      if (holdsToken(value) && !isHandedOver(value))
        settleProduced(operand, !value.use_empty());
    for (auto [value, token] : llvm::zip(
             task.getTaskOperands().getAsOperandRange(), body->getArguments()))
      settleConsumed(value, token, op->getLoc());
  } else if (isa<AwaitOpInterface>(op) && op->getNumResults() == 1) {
    settleConsumed(op->getOperand(0), op->getResult(0), op->getLoc());
  } else if (op->getParentOp() == function && op->getNumSuccessors() == 0 &&
             op->hasTrait<OpTrait::IsTerminator>()) {
    // A function that is a task itself wraps what it returns in values.
    for (auto [operand, type] :
         llvm::zip(llvm::reverse(op->getOpOperands()),
                   llvm::reverse(function.getResultTypes())))
      if (isToken(operand.get()) && isa<TaskValueTypeInterface>(type))
        settleProduced(operand, /*isRead=*/true);
  }
}

/// Makes room for a copy or a drop that belongs to one edge alone.
void OwnershipBuilder::splitEdges(Operation *branch) {
  if (branch->getNumSuccessors() < 2 || !canPassTokens(branch))
    return;
  for (BlockOperand &edge : branch->getBlockOperands())
    if (!edge.get()->hasOneUse() ||
        llvm::any_of(edge.get()->getArguments(), isToken))
      splitEdge(edge);
}

void OwnershipBuilder::collectTokens(Operation *op) {
  auto collect = [&](ValueRange values) {
    for (Value value : values)
      if (isToken(value) && !empty.contains(value))
        tokens.push_back({value, value.getParentBlock()});
  };
  if (op != function)
    collect(op->getResults());
  for (Region &region : op->getRegions())
    for (Block &block : region)
      collect(block.getArguments());
}

/// A task outlasts the code that starts it, so it cannot borrow a token. It
/// gets a join of each that it captures, which is free after the last use.
void OwnershipBuilder::giveToTasks(Owned owned) {
  llvm::SmallMapVector<Operation *, Uses, 1> captures;
  Region *region = owned.home->getParent();
  for (OpOperand &use : owned.token.getUses()) {
    Operation *outermost = nullptr;
    for (Operation *op = use.getOwner(); op->getParentRegion() != region;) {
      op = op->getParentOp();
      if (isa<TaskOpInterface>(op))
        outermost = op;
    }
    if (outermost)
      captures[outermost].push_back(&use);
  }
  for (auto &[task, uses] : captures) {
    rewriter.setInsertionPoint(task);
    Value own = createJoin(rewriter, task->getLoc(), owned.token);
    for (OpOperand *use : uses)
      use->set(own);
    tokens.push_back({own, &cast<TaskOpInterface>(task).getTaskBody()});
  }
}

void OwnershipBuilder::drop(Value token, Block *block, Operation *after) {
  auto point = after ? std::next(after->getIterator()) : block->begin();
  result.drops.push_back({token, {block, point}});
}

/// Ends `token` at `op`, which has or holds `uses` and is the last to do so.
void OwnershipBuilder::endAt(Value token, Operation *op,
                             ArrayRef<OpOperand *> uses) {
  if (llvm::all_of(uses,
                   [&](OpOperand *use) { return use->getOwner() == op; })) {
    result.moves.insert(uses.front());
    return;
  }
  if (getRole(op) != Role::Branch ||
      llvm::any_of(op->getRegions(), [](Region &r) { return r.empty(); }))
    return drop(token, op->getBlock(), op);
  SmallVector<Uses, 2> usesByRegion(op->getNumRegions());
  for (OpOperand *use : uses) {
    Region *region = use->getOwner()->getParentRegion();
    while (region->getParentOp() != op)
      region = region->getParentRegion();
    usesByRegion[region->getRegionNumber()].push_back(use);
  }
  for (auto [region, inner] : llvm::zip(op->getRegions(), usesByRegion))
    place(token, &region.front(), inner);
}

/// Ends `token` on every path from `home` through its region.
void OwnershipBuilder::place(Value token, Block *home,
                             ArrayRef<OpOperand *> uses) {
  struct LastUser {
    Operation *op = nullptr;
    Uses uses;
  };
  llvm::SmallMapVector<Block *, LastUser, 1> live;
  live[home];
  for (OpOperand *use : uses) {
    Operation *op = home->getParent()->findAncestorOpInRegion(*use->getOwner());
    LastUser &last = live[op->getBlock()];
    if (!last.op || last.op->isBeforeInBlock(op))
      last = {op, {}};
    if (last.op == op)
      last.uses.push_back(use);
  }
  for (unsigned i = 1; i < live.size(); ++i)
    for (Block *predecessor : live.begin()[i].first->getPredecessors())
      live[predecessor];

  auto isLiveIn = [&](Block *block) {
    return block != home && live.contains(block);
  };
  for (auto &[block, last] : live) {
    if (llvm::any_of(block->getSuccessors(), isLiveIn)) {
      for (Block *successor : block->getSuccessors())
        if (!isLiveIn(successor) && successor->hasOneUse())
          drop(token, successor);
    } else if (last.op) {
      endAt(token, last.op, last.uses);
    } else {
      bool isDefinedHere = token.getParentBlock() == home;
      drop(token, home, isDefinedHere ? token.getDefiningOp() : nullptr);
    }
  }
}

Ownership OwnershipBuilder::run() {
  for (Operation *op : getOwnOps(function))
    if (auto task = dyn_cast<TaskOpInterface>(op))
      splitTokenResults(rewriter, task);
  for (Operation *op : getOwnOps(function)) {
    settleValues(op);
    splitEdges(op);
  }
  collectTokens(function);
  for (Operation *op : getOwnOps(function))
    collectTokens(op);
  // The list grows as it is read.
  for (size_t i = 0; i < tokens.size(); ++i)
    giveToTasks(tokens[i]);
  for (auto [token, home] : tokens)
    place(token, home, Uses(llvm::make_pointer_range(token.getUses())));
  return std::move(result);
}

} // namespace

Ownership assignOwnership(FunctionOpInterface function) {
  return OwnershipBuilder(function).run();
}

} // namespace mlir::braid::gpu_detail
