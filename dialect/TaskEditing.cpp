#include "braid/dialect/TaskEditing.h"

#include "mlir/IR/Dominance.h"
#include "mlir/IR/PatternMatch.h"
#include "llvm/ADT/BitVector.h"

using namespace mlir;
using namespace mlir::braid;

/// Moves the body into a replacement for `task` whose results match the
/// terminator.
static TaskOpInterface moveToReplacement(RewriterBase &rewriter,
                                         TaskOpInterface task) {
  SmallVector<Type> types = {task.getTaskToken().getType()};
  for (Type payload : task.getTaskBody().getTerminator()->getOperandTypes())
    types.push_back(task.getTaskValueType(payload));

  OpBuilder::InsertPoint point = rewriter.saveInsertionPoint();
  rewriter.setInsertionPoint(task);
  Operation *replacement = rewriter.insert(Operation::create(
      task.getLoc(), task->getName(), types, task->getOperands(),
      task->getRawDictionaryAttrs(), task->getPropertiesStorage(),
      /*successors=*/{}, /*numRegions=*/1));
  // The caller's insertion point must outlive `task`.
  if (point.isSet() && point.getPoint() == task->getIterator())
    rewriter.setInsertionPoint(replacement);
  else
    rewriter.restoreInsertionPoint(point);
  Region &body = replacement->getRegion(0);
  rewriter.inlineRegionBefore(task->getRegion(0), body, body.end());
  return cast<TaskOpInterface>(replacement);
}

static bool isVisibleAt(Value value, Operation *op, DominanceInfo &dominance) {
  // Dominance sees through isolation, and lets a task in a graph region use its
  // own results.
  for (Operation *inner = op;
       inner->getParentRegion() != value.getParentRegion();) {
    inner = inner->getParentOp();
    if (!inner || inner->hasTrait<OpTrait::IsIsolatedFromAbove>() ||
        inner == value.getDefiningOp())
      return false;
  }
  return value.getDefiningOp() != op && dominance.properlyDominates(value, op);
}

FailureOr<TaskOpInterface> braid::addTaskResults(RewriterBase &rewriter,
                                                 TaskOpInterface task,
                                                 ValueRange values) {
  Block &body = task.getTaskBody();
  DominanceInfo dominance;
  for (Value value : values)
    if (value.getParentBlock() != &body &&
        !isVisibleAt(value, body.getTerminator(), dominance))
      return rewriter.notifyMatchFailure(task, "the yield cannot see a value");
  if (values.empty())
    return task;

  Operation *yield = body.getTerminator();
  SmallVector<Value> added(values);
  rewriter.modifyOpInPlace(
      yield, [&] { yield->insertOperands(yield->getNumOperands(), added); });
  TaskOpInterface replacement = moveToReplacement(rewriter, task);
  rewriter.replaceOp(task, replacement->getResults().drop_back(added.size()));
  return replacement;
}

FailureOr<Block::BlockArgListType>
braid::addTaskOperands(RewriterBase &rewriter, TaskOpInterface task,
                       ValueRange operands) {
  // The siblings of an operand are visible. Asking for dominance instead would
  // renumber the block, once for each task that a pass edits.
  SmallPtrSet<Operation *, 4> producers;
  for (Value operand : task->getOperands())
    if (Operation *producer = operand.getDefiningOp())
      producers.insert(producer);
  DominanceInfo dominance;
  for (Value operand : operands) {
    auto type = dyn_cast<TaskValueTypeInterface>(operand.getType());
    if (!type || type != task.getTaskValueType(type.getPayloadType()))
      return rewriter.notifyMatchFailure(task, "an operand is no task value");
    if (!producers.contains(operand.getDefiningOp()) &&
        !isVisibleAt(operand, task, dominance))
      return rewriter.notifyMatchFailure(task, "the task cannot see a value");
  }

  if (operands.empty())
    return Block::BlockArgListType();

  Block &body = task.getTaskBody();
  SmallVector<Value> added(operands);
  rewriter.modifyOpInPlace(task, [&] {
    task.getTaskOperands().append(added);
    for (Value operand : added)
      body.addArgument(
          cast<TaskValueTypeInterface>(operand.getType()).getPayloadType(),
          operand.getLoc());
  });
  return body.getArguments().take_back(added.size());
}

TaskOpInterface
braid::dropUnusedTaskResults(RewriterBase &rewriter, TaskOpInterface task,
                             function_ref<bool(Value)> canDrop) {
  BitVector unused;
  SmallVector<Value> kept = {task.getTaskToken()};
  for (Value result : task.getTaskResults()) {
    unused.push_back(result.use_empty() && (!canDrop || canDrop(result)));
    if (!unused.back())
      kept.push_back(result);
  }
  if (unused.none())
    return task;

  Operation *yield = task.getTaskBody().getTerminator();
  rewriter.modifyOpInPlace(yield, [&] { yield->eraseOperands(unused); });
  TaskOpInterface replacement = moveToReplacement(rewriter, task);
  rewriter.replaceAllUsesWith(kept, replacement->getResults());
  rewriter.eraseOp(task);
  return replacement;
}
