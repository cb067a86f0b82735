#include "braid/transforms/support/Completion.h"

#include "braid/dialect/Ops.h"
#include "braid/transforms/support/ControlFlow.h"
#include "mlir/Dialect/Async/IR/Async.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"

using namespace mlir;
using namespace mlir::braid;

bool braid::isAsynchronous(Operation *op) {
  auto deviceOp = dyn_cast<gpu::AsyncOpInterface>(op);
  return deviceOp ? deviceOp.getAsyncToken() != nullptr
                  : isa<TaskOpInterface, async::CallOp>(op);
}

bool braid::isToken(Value value) {
  return isa<TokenType, async::TokenType, gpu::AsyncTokenType>(value.getType());
}

/// The earliest wait for any result that stands for the work of `op`.
Completion::Wait Completion::findWait(Operation *op) {
  if (auto deviceOp = dyn_cast<gpu::AsyncOpInterface>(op))
    return waits.lookup(deviceOp.getAsyncToken());
  Wait first;
  for (Value result : op->getResults())
    if (Wait wait = waits.lookup(result);
        wait.op && (!first.op || wait.op->isBeforeInBlock(first.op)))
      first = wait;
  return first;
}

/// Finds the wait, in the block of `flow`, by which a token that takes `edge`
/// has been waited for on every path. The later ops must have been searched.
Completion::Wait Completion::follow(Operation *flow, OpOperand &edge) {
  // Task values are not followed, since whoever receives one has to own its
  // payload.
  if (followed.insert(flow).second)
    forEachFlow(flow, [&](OpOperand &from, Value to) {
      if (isToken(to))
        targets[&from].push_back(to);
    });
  for (Region &region : flow->getRegions())
    search(region.front());

  Wait last{flow};
  SetVector<OpOperand *> edges;
  edges.insert(&edge);
  for (size_t i = 0; i < edges.size(); ++i) {
    if (!targets.contains(edges[i]))
      return {};
    for (Value target : targets.at(edges[i])) {
      Wait wait = waits.lookup(target);
      if (!wait.op)
        return {};
      if (isa<BlockArgument>(target)) {
        if (wait.exit)
          edges.insert(wait.exit);
      } else if (last.op->isBeforeInBlock(wait.op)) {
        last = wait;
      } else if (last.op == wait.op && last.exit != wait.exit) {
        return {};
      }
    }
  }
  return last;
}

/// Goes backwards, so that each token or group knows its earliest wait.
void Completion::search(Block &block) {
  if (!searched.insert(&block).second)
    return;
  DenseMap<Value, Wait> local;
  auto waitFor = [&](Value value, Wait wait) {
    Wait &known = local[value];
    if (wait.op && (!known.op || wait.op->isBeforeInBlock(known.op)))
      known = wait;
  };
  auto publish = [&](ValueRange values) {
    for (Value value : values)
      if (auto found = local.find(value); found != local.end())
        waits[value] = found->second;
  };

  for (Operation &op : llvm::reverse(block)) {
    if (!local.empty())
      publish(op.getResults());
    if (op.hasTrait<OpTrait::IsTerminator>()) {
      for (OpOperand &operand : op.getOpOperands())
        if (isToken(operand.get()))
          waitFor(operand.get(), {&op, &operand});
    } else if (isa<AwaitOpInterface, async::AwaitAllOp>(op)) {
      waitFor(op.getOperand(0), {&op});
    } else if (isTaskCast(&op)) {
      waitFor(op.getOperand(0), local.lookup(op.getResult(0)));
    } else if (auto add = dyn_cast<async::AddToGroupOp>(op)) {
      waitFor(add.getOperand(), local.lookup(add.getGroup()));
    } else if (auto deviceOp = dyn_cast<gpu::AsyncOpInterface>(op)) {
      // Without a token of its own, the op holds up the host.
      Wait wait = deviceOp.getAsyncToken() ? findWait(&op) : Wait{&op};
      for (Value token : deviceOp.getAsyncDependencies())
        waitFor(token, wait);
    } else if (auto task = dyn_cast<TaskOpInterface>(op)) {
      Wait wait = findWait(task);
      for (Value operand : op.getOperands())
        waitFor(operand, wait);
      for (auto await : task.getTaskBody().getOps<AwaitOpInterface>())
        waitFor(await.getAwaited(), wait);
    } else if (ControlFlow::match(&op)) {
      for (OpOperand &operand : op.getOpOperands())
        if (isToken(operand.get()))
          waitFor(operand.get(), follow(&op, operand));
    }
  }
  publish(block.getArguments());
}

Operation *Completion::findEndWithin(Operation *op, Region *limit) {
  if (!isAsynchronous(op))
    return nullptr;
  search(*op->getBlock());
  Wait wait = findWait(op);
  while (wait.exit) {
    Operation *flow = wait.op->getParentOp();
    if (wait.op->getParentRegion() == limit || !ControlFlow::match(flow))
      return nullptr;
    search(*flow->getBlock());
    wait = follow(flow, *wait.exit);
  }
  return wait.op;
}

Operation *Completion::findEnd(Operation *op) {
  return findEndWithin(op, op->getParentRegion());
}

Operation *Completion::findTaskEnd(Operation *op) {
  return op->getNumRegions() && isa<TaskOpInterface>(op) ? findEnd(op)
                                                         : nullptr;
}
