#include "Ownership.h"

#include "Tokens.h"
#include "braid/transforms/support/ReleasePoints.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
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
    Block *start;
  };

  void detachSharedValues(Operation *op);
  void detachProduced(OpOperand &operand, bool isRead);
  void detachConsumed(Value value, Value token, Location loc);
  void findBorrowed(Operation *op);
  void collectTokens(Operation *op);
  void giveToTasks(Owned owned);
  void planEnds(Value token, Block *start, ArrayRef<OpOperand *> uses);
  void planEndsInBranch(Value token, Operation *branch,
                        ArrayRef<OpOperand *> uses);

  FunctionOpInterface function;
  IRRewriter rewriter;
  /// Tokens that stand for no stream, and those for a stream of the caller's.
  DenseSet<Value> empty, foreign;
  SmallVector<Owned> tokens;
  Ownership result;
};

/// Passes a token without a stream in place of `operand`.
void OwnershipBuilder::detachProduced(OpOperand &operand, bool isRead) {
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

/// Gives the users of `token`, which comes out of `value`, a new stream.
void OwnershipBuilder::detachConsumed(Value value, Value token, Location loc) {
  if (!holdsToken(value) || isHandedOver(value))
    return;
  rewriter.setInsertionPointAfterValue(token);
  if (!token.use_empty())
    rewriter.replaceAllUsesWith(token, createJoin(rewriter, loc, {}));
  empty.insert(token);
}

/// Keeps streams out of the task values that are not handed over.
void OwnershipBuilder::detachSharedValues(Operation *op) {
  if (auto task = dyn_cast<TaskOpInterface>(op)) {
    Block *body = &task.getTaskBody();
    for (auto [value, operand] : llvm::zip(
             task.getTaskResults(), body->getTerminator()->getOpOperands()))
      if (holdsToken(value) && !isHandedOver(value))
        detachProduced(operand, !value.use_empty());
    for (auto [value, token] : llvm::zip(
             task.getTaskOperands().getAsOperandRange(), body->getArguments()))
      detachConsumed(value, token, op->getLoc());
  } else if (isa<AwaitOpInterface>(op) && op->getNumResults() == 1) {
    detachConsumed(op->getOperand(0), op->getResult(0), op->getLoc());
  } else if (op->getParentOp() == function && op->getNumSuccessors() == 0 &&
             op->hasTrait<OpTrait::IsTerminator>()) {
    // A function that is a task itself wraps what it returns in values.
    for (auto [operand, type] :
         llvm::zip(llvm::reverse(op->getOpOperands()),
                   llvm::reverse(function.getResultTypes())))
      if (isToken(operand.get()) && isa<TaskValueTypeInterface>(type))
        detachProduced(operand, /*isRead=*/true);
  }
}

/// A caller's stream arrives by a cast of a pointer, or as a launch's operand.
void OwnershipBuilder::findBorrowed(Operation *op) {
  if (isa<UnrealizedConversionCastOp>(op) && op->getNumOperands() == 1 &&
      op->getNumResults() == 1 &&
      isa<LLVM::LLVMPointerType>(op->getOperand(0).getType()) &&
      isToken(op->getResult(0)))
    foreign.insert(op->getResult(0));
  auto async = dyn_cast<gpu::AsyncOpInterface>(op);
  if (!async)
    return;
  OpOperand *use = llvm::find_if(op->getOpOperands(), [&](OpOperand &operand) {
    return foreign.contains(operand.get());
  });
  if (auto launch = dyn_cast<gpu::LaunchFuncOp>(op);
      launch && launch.getAsyncObject())
    use = &launch.getAsyncObjectMutable()[0];
  if (use == op->getOpOperands().end())
    return;
  result.borrowed[op] = use;
  if (Value token = async.getAsyncToken())
    foreign.insert(token);
}

void OwnershipBuilder::collectTokens(Operation *op) {
  auto collect = [&](ValueRange values) {
    for (Value value : values)
      if (isToken(value) && !empty.contains(value) && !foreign.contains(value))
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
  Region *region = owned.start->getParent();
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
    Value joined = createJoin(rewriter, task->getLoc(), owned.token);
    for (OpOperand *use : uses)
      use->set(joined);
    tokens.push_back({joined, &cast<TaskOpInterface>(task).getTaskBody()});
  }
}

/// Ends `token` in each region of `branch`, which holds its last `uses`.
void OwnershipBuilder::planEndsInBranch(Value token, Operation *branch,
                                        ArrayRef<OpOperand *> uses) {
  SmallVector<Uses, 2> usesByRegion(branch->getNumRegions());
  for (OpOperand *use : uses) {
    Region *region = use->getOwner()->getParentRegion();
    while (region->getParentOp() != branch)
      region = region->getParentRegion();
    usesByRegion[region->getRegionNumber()].push_back(use);
  }
  for (auto [region, inner] : llvm::zip(branch->getRegions(), usesByRegion))
    planEnds(token, &region.front(), inner);
}

/// Moves or drops `token` on every path from `start` through its region.
void OwnershipBuilder::planEnds(Value token, Block *start,
                                ArrayRef<OpOperand *> uses) {
  for (const ReleasePoint &end : findReleasePoints(token, start, uses)) {
    Operation *user = end.lastUser;
    auto isDirect = [&](OpOperand *use) { return use->getOwner() == user; };
    if (user && llvm::all_of(end.lastUses, isDirect))
      result.moves.insert(end.lastUses.front());
    else if (user && getRole(user) == Role::Branch &&
             llvm::none_of(user->getRegions(), std::mem_fn(&Region::empty)))
      planEndsInBranch(token, user, end.lastUses);
    else
      result.drops.push_back({token, end.point});
  }
}

Ownership OwnershipBuilder::run() {
  for (Operation *op : getBodyOps(function))
    if (auto task = dyn_cast<TaskOpInterface>(op))
      splitTokenResults(rewriter, task);
  for (Operation *op : getBodyOps(function)) {
    detachSharedValues(op);
    findBorrowed(op);
    if (canPassTokens(op))
      splitEdgesForRelease(op, isToken);
  }
  collectTokens(function);
  for (Operation *op : getBodyOps(function))
    collectTokens(op);
  // The list grows as it is read.
  for (size_t i = 0; i < tokens.size(); ++i)
    giveToTasks(tokens[i]);
  for (auto [token, start] : tokens)
    planEnds(token, start, Uses(llvm::make_pointer_range(token.getUses())));
  return std::move(result);
}

} // namespace

Ownership assignOwnership(FunctionOpInterface function) {
  return OwnershipBuilder(function).run();
}

} // namespace mlir::braid::gpu_detail
