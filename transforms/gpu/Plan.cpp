#include "Plan.h"

#include "Lookahead.h"
#include "Tokens.h"
#include "braid/transforms/support/Walk.h"
#include "mlir/Dialect/Async/IR/Async.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/Debug.h"

#define DEBUG_TYPE "braid-gpu-async"

namespace mlir::braid::gpu_detail {
namespace {

/// Returns nothing if some user of the task cannot be given a token. Unlike
/// `Completion`, which finds one op by which the task has ended, this finds
/// every op that learns of its end first.
SmallVector<Operation *, 2> findConsumers(Operation *task) {
  Block *block = task->getBlock();
  Operation *firstAwait = nullptr;
  for (Operation *user : task->getUsers())
    if (isa<AwaitOpInterface>(user) && user->getBlock() == block &&
        (!firstAwait || user->isBeforeInBlock(firstAwait)))
      firstAwait = user;

  llvm::SmallSetVector<Operation *, 2> consumers;
  for (OpOperand &use : task->getUses()) {
    Operation *user = block->findAncestorOpInBlock(*use.getOwner());
    // From the first await on, the work is the enclosing code's to track.
    if (firstAwait && (!user || firstAwait->isBeforeInBlock(user)))
      continue;
    if (!isAwaitedOnce(use) || !task->isBeforeInBlock(user))
      return {};
    consumers.insert(use.getOwner());
  }
  return consumers.takeVector();
}

/// The host wait that ends `body`, if it is the one user of tokens made there.
Operation *findLastWait(Block &body) {
  Operation *op = body.getTerminator()->getPrevNode();
  while (op && op->getNumRegions() == 0 && !isa<AwaitOpInterface>(op) &&
         isMemoryEffectFree(op))
    op = op->getPrevNode();
  auto wait = dyn_cast_or_null<gpu::WaitOp>(op);
  if (!wait || wait.getAsyncToken() || wait->getNumOperands() == 0 ||
      !wait->getDiscardableAttrDictionary().empty())
    return nullptr;
  bool isOnlyUser = llvm::all_of(wait->getOperands(), [&](Value token) {
    return token.hasOneUse() && token.getParentBlock() == &body;
  });
  return isOnlyUser ? op : nullptr;
}

class Planner {
public:
  explicit Planner(Plan &plan) : plan(plan) {}

  void summarizeRegions(Operation *op, Summary &summary);

private:
  void summarizeBlock(Block &block, Summary &summary);
  void summarizeTask(TaskOpInterface task, Summary &summary);
  void receive(Operation *consumer, Summary &summary);

  Plan &plan;
  /// The work that each consumer is expected to be handed.
  DenseMap<Operation *, Footprint> handed;
};

void Planner::receive(Operation *consumer, Summary &summary) {
  if (auto entry = handed.find(consumer); entry != handed.end())
    summary.pending.add({entry->second, {}});
}

void Planner::summarizeRegions(Operation *op, Summary &summary) {
  for (Region &region : op->getRegions()) {
    for (Block &block : region) {
      Summary inner;
      summarizeBlock(block, inner);
      summary.include(inner);
      if (block.getNumSuccessors() != 0)
        plan.blocks[&block] = std::move(inner);
    }
  }
}

void Planner::summarizeTask(TaskOpInterface task, Summary &summary) {
  summary.needsThreading = true;
  receive(task, summary);
  summarizeBlock(task.getTaskBody(), summary);
  Operation *lastWait = findLastWait(task.getTaskBody());
  if (lastWait)
    summary.pending.add({Footprint::everything(), {}});
  if (summary.pending.empty() || plan.tasksMayFail) {
    summary.pending = {};
    return;
  }
  Footprint pending = summary.pending.takeAll().footprint;
  Deferral deferral = {findConsumers(task), lastWait};
  LLVM_DEBUG(llvm::dbgs() << task->getLoc()
                          << ": the task's pending work goes to "
                          << deferral.consumers.size() << " consumers\n");
  for (Operation *consumer : deferral.consumers)
    handed[consumer] |= pending;
  if (!deferral.consumers.empty())
    plan.deferrals[task] = std::move(deferral);
}

void Planner::summarizeBlock(Block &block, Summary &summary) {
  for (Operation &op : block) {
    prefetchAfter(&op);
    Role role = getRole(&op);
    Footprint direct = plan.footprints.lookup(&op);
    summary.footprint |= direct;
    if (role == Role::Await) {
      summary.pending.split(direct);
      receive(&op, summary);
    } else if (role == Role::Device) {
      summary.needsThreading = true;
      auto async = cast<gpu::AsyncOpInterface>(op);
      if (async.getAsyncToken())
        summary.pending.split(direct);
      else if (async.getAsyncDependencies().empty())
        summary.pending.append(summary.pending.follow(
            direct, plan.concurrent.lookup(&op), plan.maxStreams));
      else
        summary.pending.add({Footprint::everything(), {}});
    } else if (op.getNumRegions() == 0 || isa<SymbolOpInterface>(op)) {
      summary.pending.split(direct);
    } else {
      Summary inner = {direct, {}};
      if (role == Role::Task)
        summarizeTask(cast<TaskOpInterface>(op), inner);
      else
        summarizeRegions(&op, inner);
      if (role == Role::Host)
        inner.pending = {};
      if (role == Role::Host || (role == Role::Loop && inner.pending.empty()))
        summary.pending.split(inner.footprint);
      summary.include(inner);
      plan.ops[&op] = std::move(inner);
    }
  }
}

/// A failed assertion ends its task, and so does an await of such a task. No
/// work may be pending then, as no later wait would run.
void planFailures(FunctionOpInterface function, bool callsMayFail, Plan &plan) {
  SmallVector<Operation *> exits;
  bool isTask = isa<async::FuncOp>(function);
  walkAhead(function, [&](Operation *op) {
    if (!isa<cf::AssertOp, AwaitOpInterface, CallOpInterface>(op) ||
        !(isTask || op->getParentOfType<TaskOpInterface>()) ||
        op->getParentOfType<gpu::LaunchOp>())
      return;
    exits.push_back(op);
    plan.tasksMayFail |=
        isa<cf::AssertOp>(op) || (isa<CallOpInterface>(op) && callsMayFail);
  });
  if (plan.tasksMayFail)
    for (Operation *op : exits)
      plan.footprints[op] = Footprint::everything();
}

} // namespace

Plan makePlan(FunctionOpInterface function, FootprintAnalysis &analysis,
              const GpuAsyncPassOptions &options, bool callsMayFail) {
  Plan plan;
  plan.footprints = analysis.run(function);
  plan.forks = options.lowering == GpuLowering::Braid;
  plan.maxStreams = options.maxStreams;
  planFailures(function, callsMayFail, plan);
  if (plan.forks)
    plan.concurrent = findConcurrent(function, plan.footprints);
  Summary summary;
  Planner(plan).summarizeRegions(function, summary);
  return plan;
}

} // namespace mlir::braid::gpu_detail
