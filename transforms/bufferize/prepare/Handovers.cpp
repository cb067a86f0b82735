#include "Steps.h"

#include "braid/transforms/support/Completion.h"
#include "braid/transforms/support/Walk.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::braid::bufferize;

/// The most hidden ops that are searched for a buffer of the bufferizer's.
static constexpr unsigned maxFollowedViews = 64;

void bufferize::giveTensors(Edge operands, Reason reason) {
  for (OpOperand &operand : operands)
    if (holdsTensor(operand.get()))
      wrapUse<GiveOp>(operand, {reason});
}

void bufferize::takeTensors(ValueRange values) {
  for (Value value : values)
    if (holdsTensor(value))
      take(value);
}

void bufferize::replaceUsesIn(Block &block,
                              const DenseMap<Value, Value> &names) {
  block.walk([&](Operation *op) {
    for (OpOperand &operand : op->getOpOperands())
      if (Value name = names.lookup(operand.get()))
        operand.set(name);
  });
}

/// Nothing can be lent to a task that may outlive its block.
static void markDetachedTask(TaskOpInterface task) {
  Reason reason = Reason::DetachedTask;
  Block &body = task.getTaskBody();
  SetVector<Value> captures;
  getUsedValuesDefinedAbove(task->getRegion(0), captures);
  captures.remove_if([](Value value) {
    return !holdsTensor(value) || matchPattern(value, m_Constant());
  });

  OpBuilder outside(task);
  DenseMap<Value, Value> names;
  for (Value value : captures)
    names[value] = wrap<GiveOp>(outside, task.getLoc(), value, {reason});
  replaceUsesIn(body, names);
  for (Value value : captures) {
    OpBuilder inside = OpBuilder::atBlockBegin(&body);
    Value taken =
        TakeOp::create(inside, task.getLoc(), names[value], ReasonAttr());
    names[value].replaceAllUsesExcept(taken, taken.getDefiningOp());
  }

  giveTensors(task.getTaskOperands(), reason);
  takeTensors(body.getArguments());
  giveTensors(body.getTerminator()->getOpOperands(), reason);
  takeTensors(task.getTaskResults());
}

/// The buffer in a task value has no name until it is awaited, so control flow
/// cannot lend it.
static void markCarriedTaskValues(Operation *op) {
  SetVector<OpOperand *> sources;
  SetVector<Value> targets;
  forEachFlow(op, [&](OpOperand &from, Value to) {
    if (isTaskValue(to) && holdsTensor(to)) {
      sources.insert(&from);
      targets.insert(to);
    }
  });
  for (OpOperand *source : sources)
    giveTensors(*source, Reason::TaskValue);
  takeTensors(targets.getArrayRef());
}

/// Whether `value` is sure to lie in no buffer of the bufferizer's.
static bool isOnlyTensor(Value value, const Function &function,
                         unsigned &budget) {
  if (isFunctionArgument(value))
    return function.keepsSignature;
  auto op = value.getDefiningOp<HiddenOp>();
  if (!op || !budget)
    return false;
  --budget;
  return llvm::all_of(getViewedByHidden(op), [&](Value viewed) {
    return isOnlyTensor(viewed, function, budget);
  });
}

/// A result of another type, such as a list, may hold a tensor where nothing
/// can follow it. So the op gets a buffer to keep.
static void markWrappedTensors(HiddenOp op, const Function &function) {
  if (llvm::all_of(op.getResultTypes(), isPlainData))
    return;
  unsigned budget = maxFollowedViews;
  for (int32_t index : op.getViewed())
    if (!isOnlyTensor(op->getOperand(index), function, budget))
      wrapUse<GiveOp>(op->getOpOperand(index), {Reason::KeptMemRef});
}

/// Returns nothing unless `op` leaves a region that gives its results away.
static std::optional<Reason> whyExitGives(Operation *op,
                                          const Function &function) {
  if (!op->hasTrait<OpTrait::ReturnLike>())
    return std::nullopt;
  Operation *parent = op->getParentOp();
  if (parent == function.op && !function.isInternal)
    return Reason::Result;
  if (isa<scf::ExecuteRegionOp>(parent) && !matchGenericControlFlow(parent))
    return Reason::RegionResult;
  return std::nullopt;
}

void bufferize::markHandovers(Function &function, Functions &functions) {
  SmallVector<Operation *> ops;
  Completion completion;
  walkAhead(function.op, [&](Operation *op) {
    if (isa<TaskOpInterface>(op)
            ? !completion.findEnd(op)
            : op->getNumRegions() || isa<CallOpInterface, HiddenOp>(op) ||
                  whyExitGives(op, function))
      ops.push_back(op);
  });
  for (Operation *op : ops) {
    if (auto task = dyn_cast<TaskOpInterface>(op)) {
      markDetachedTask(task);
    } else if (auto hidden = dyn_cast<HiddenOp>(op)) {
      markWrappedTensors(hidden, function);
    } else if (matchGenericControlFlow(op)) {
      markCarriedTaskValues(op);
    } else if (isa<CallOpInterface, scf::ExecuteRegionOp>(op)) {
      // Which results of such a callee are new is not known yet.
      if (Function *callee = functions.getCallee(op);
          !callee || !callee->mayAlias())
        takeTensors(op->getResults());
    } else if (std::optional<Reason> reason = whyExitGives(op, function)) {
      giveTensors(op->getOpOperands(), *reason);
    }
  }
}
