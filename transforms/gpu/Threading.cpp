#include "Threading.h"

#include "BlockThreading.h"
#include "Tokens.h"
#include "braid/dialect/TaskEditing.h"
#include "braid/transforms/support/ControlFlow.h"
#include "braid/transforms/support/Walk.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "llvm/Support/Debug.h"
#include "llvm/Support/SaveAndRestore.h"

#define DEBUG_TYPE "braid-gpu-async"

namespace mlir::braid::gpu_detail {

namespace {

bool hasKernels(Operation *function) {
  auto module = function->getParentOfType<ModuleOp>();
  return (module &&
          module->hasAttr(gpu::GPUDialect::getContainerModuleAttrName())) ||
         walkAhead(function, [](gpu::LaunchOp) {
           return WalkResult::interrupt();
         }).wasInterrupted();
}

/// Each `visit` takes the work that is pending before its op, and leaves what
/// is pending after it. A token is used up at most once on any path.
class Threader {
public:
  Threader(FunctionOpInterface function, const Plan &plan, Synchronizer &sync,
           bool forStock)
      : rewriter(function.getContext()), plan(plan), sync(sync),
        forStock(forStock), mayUseNvvm(hasKernels(function)),
        limit(plan.maxStreams) {}

  /// Threads a region that no pending work enters or leaves.
  void visitClosed(Region &region);

private:
  void carryOut(ControlFlow flow, const Chains &carried, Chains &pending);
  void yield(ControlFlow flow, unsigned region, Chains pending,
             const Chains &carried);
  SmallVector<Type> getTokenTypes(const Chains &carried);

  void visitOps(Block &block, Chains &pending);
  void visitDevice(Operation *op, Chains &pending);
  void visitAwait(Operation *op, Chains &pending);
  void visitTask(TaskOpInterface task, Chains &pending);
  Chain fork(Operation *task, const Footprint &footprint, Chains &pending);
  void visitRegionOp(Operation *op, Role role, Chains &pending);
  void visitLoop(Operation *op, const Summary &summary, Chains &pending);
  void enter(Chains &carried, Chain chain);
  void visitBranch(Operation *op, const Summary &summary, Chains &pending);

  /// A task result that holds a token, and the work that the token stands for.
  struct Handover {
    Value result;
    Footprint footprint;
  };

  IRRewriter rewriter;
  const Plan &plan;
  Synchronizer &sync;
  bool forStock;
  bool mayUseNvvm;
  /// How many chains may be pending, beside those outside the current loop.
  unsigned limit;
  /// Whether a loop around the current op carries tokens.
  bool inLoop = false;
  DenseMap<Operation *, SmallVector<Handover, 1>> handovers;
};

SmallVector<Type> Threader::getTokenTypes(const Chains &carried) {
  return SmallVector<Type>(carried.size(),
                           rewriter.getType<gpu::AsyncTokenType>());
}

void Threader::yield(ControlFlow flow, unsigned region, Chains pending,
                     const Chains &carried) {
  flow.extendTerminator(region,
                        sync.packTokens(flow.getBlock(region).getTerminator(),
                                        std::move(pending), carried));
}

/// Makes results of the tokens that the regions of `flow` now yield.
void Threader::carryOut(ControlFlow flow, const Chains &carried,
                        Chains &pending) {
  if (carried.empty())
    return;
  ValueRange tokens = flow.extendResults(getTokenTypes(carried));
  for (Chain &chain : sync.unpackTokens(flow.op, carried, tokens)) {
    if (plan.forks)
      pending.append(std::move(chain), limit);
    else
      pending.add(std::move(chain));
  }
}

void Threader::visitClosed(Region &region) {
  if (!forStock && llvm::hasNItemsOrMore(region, 2))
    return threadBlocks(
        region, plan, sync, [&](Block &block, Chains &pending, bool isInLoop) {
          llvm::SaveAndRestore insideLoop(inLoop, inLoop || isInLoop);
          visitOps(block, pending);
        });
  for (Block &block : region) {
    Chains pending;
    visitOps(block, pending);
    if (pending.empty())
      continue;
    if (block.mightHaveTerminator()) {
      sync.wait(&block.back(), pending.takeAll(), kNotCarried);
    } else {
      rewriter.setInsertionPointToEnd(&block);
      createHostWait(rewriter, block.back().getLoc(), pending.takeAll().tokens);
    }
  }
}

void Threader::visitOps(Block &block, Chains &pending) {
  for (Operation &op : llvm::make_early_inc_range(block)) {
    prefetchAfter(&op);
    Role role = getRole(&op);
    if (role == Role::Device)
      visitDevice(&op, pending);
    else if (role == Role::Await)
      visitAwait(&op, pending);
    else if (role == Role::Task)
      visitTask(cast<TaskOpInterface>(op), pending);
    else if (op.getNumRegions() != 0 && !isa<SymbolOpInterface>(op))
      visitRegionOp(&op, role, pending);
    else if (!pending.empty())
      sync.wait(&op, pending.take(plan.footprints.lookup(&op)), kConflict);
  }
}

void Threader::visitDevice(Operation *op, Chains &pending) {
  auto async = cast<gpu::AsyncOpInterface>(op);
  OperandRange dependencies = async.getAsyncDependencies();
  Footprint footprint = plan.footprints.lookup(op);
  if (async.getAsyncToken()) {
    sync.wait(op, pending.take(footprint), kConflict);
    // Stock lowering needs exactly one dependency, and a stream at that.
    if (dependencies.size() != 1 || isEvent(dependencies.front())) {
      rewriter.setInsertionPoint(op);
      makeAsync(op, createJoin(rewriter, op->getLoc(), dependencies));
    }
    return;
  }
  Chain chain = pending.follow(
      footprint,
      dependencies.empty() ? plan.concurrent.lookup(op) : Footprint(), limit);
  if (!dependencies.empty()) {
    // The host no longer waits for these, whatever work they stand for.
    rewriter.setInsertionPoint(op);
    chain.tokens.push_back(createJoin(rewriter, op->getLoc(), dependencies));
    chain.footprint = Footprint::everything();
  }
  LLVM_DEBUG(llvm::dbgs() << op->getLoc() << ": " << op->getName()
                          << (chain.tokens.empty() ? " starts" : " continues")
                          << " a chain beside " << pending.size()
                          << " others\n");
  op = makeAsync(op, sync.join(op, chain.tokens));
  chain.tokens = {op->getResults().back()};
  if (plan.forks)
    pending.append(std::move(chain));
  else
    pending.add(std::move(chain));
}

void Threader::visitAwait(Operation *op, Chains &pending) {
  if (plan.tasksMayFail)
    sync.wait(op, pending.take(plan.footprints.lookup(op)), kConflict);
  for (const Handover &handover : handovers.lookup(op)) {
    rewriter.setInsertionPointAfter(op);
    auto producer = handover.result.getDefiningOp<TaskOpInterface>();
    Operation *await =
        producer.createAwait(rewriter, op->getLoc(), handover.result);
    pending.add({handover.footprint, {await->getResult(0)}});
  }
}

/// Returns a chain for `task` that follows the pending work which it needs.
/// That work stays pending here too.
Chain Threader::fork(Operation *task, const Footprint &footprint,
                     Chains &pending) {
  Chain forked;
  if (forStock || plan.tasksMayFail ||
      task->hasTrait<OpTrait::IsIsolatedFromAbove>()) {
    sync.wait(task, pending.take(footprint), kConflict);
    return forked;
  }
  for (Chain &chain : pending) {
    if (!chain.footprint.conflictsWith(footprint))
      continue;
    chain.tokens = {sync.join(task, chain.tokens)};
    if (chain.tokens.front().getParentBlock() != task->getBlock())
      sync.noteStockFault(task, "leak an event if this task is not started");
    forked.merge(chain);
  }
  if (!forked.tokens.empty()) {
    rewriter.setInsertionPoint(task);
    forked.tokens = {createJoin(rewriter, task->getLoc(), forked.tokens)};
  }
  return forked;
}

void Threader::visitTask(TaskOpInterface task, Chains &pending) {
  Deferral deferral = forStock ? Deferral() : plan.deferrals.lookup(task);
  Chains inner;
  if (Chain forked = fork(task, plan.ops.at(task).footprint, pending);
      !forked.tokens.empty())
    inner.add(std::move(forked));

  if (auto received = handovers.lookup(task); !received.empty()) {
    auto results = llvm::map_to_vector(
        received, [](const Handover &handover) { return handover.result; });
    Block::BlockArgListType tokens = *addTaskOperands(rewriter, task, results);
    for (auto [handover, token] : llvm::zip_equal(received, tokens))
      inner.add({handover.footprint, {token}});
  }

  Operation *terminator = task.getTaskBody().getTerminator();
  llvm::SaveAndRestore outsideLoop(inLoop, false);
  visitOps(task.getTaskBody(), inner);
  // The task's stack is gone when it ends, and the last wait may cover its use.
  if (deferral.lastWait && !plan.footprints.contains(terminator)) {
    inner.add({Footprint::everything(), deferral.lastWait->getOperands()});
    rewriter.eraseOp(deferral.lastWait);
  }

  Chain last = inner.takeAll();
  if (deferral.consumers.empty() || last.tokens.empty())
    return sync.wait(
        terminator, last,
        forStock ? kNotCarried
                 : "no consumer of this task can take over its gpu work");
  // With nvvm loaded, stock lowering skips its own pattern for the yield.
  if (mayUseNvvm)
    sync.noteStockFault(task,
                        "take the stream that this task yields for an event "
                        "if the nvvm dialect is loaded");
  task = *addTaskResults(rewriter, task, sync.join(terminator, last.tokens));
  for (Operation *consumer : deferral.consumers)
    handovers[consumer].push_back(
        {task.getTaskResults().back(), last.footprint});
}

void Threader::visitRegionOp(Operation *op, Role role, Chains &pending) {
  const Summary &summary = plan.ops.at(op);
  if (!forStock && role == Role::Loop)
    return visitLoop(op, summary, pending);
  // In a loop it pays to wait only on the path that needs the data.
  if (!forStock && role == Role::Branch && (summary.needsThreading || inLoop))
    return visitBranch(op, summary, pending);
  sync.wait(op, pending.take(summary.footprint), kConflict);
  if (summary.needsThreading)
    for (Region &region : op->getRegions())
      visitClosed(region);
}

/// Adds earlier work to what a loop carries. It merges no two chains of the
/// loop's own, as that would put them in sequence in every iteration.
void Threader::enter(Chains &carried, Chain chain) {
  auto conflicts = [&](const Chain &other) {
    return other.footprint.conflictsWith(chain.footprint);
  };
  if (!plan.forks || llvm::count_if(carried, conflicts) < 2)
    return carried.add(std::move(chain));
  SmallVector<unsigned, 2> cover = carried.findCover(chain.footprint);
  for (unsigned index : cover)
    carried.begin()[index].tokens.append(chain.tokens);
  if (cover.empty())
    carried.append(std::move(chain));
}

void Threader::visitLoop(Operation *op, const Summary &summary,
                         Chains &pending) {
  Chains carried = summary.pending;
  for (Chain &chain : pending.split(carried.getFootprint()))
    enter(carried, std::move(chain));
  sync.wait(op, pending.take(summary.footprint), kConflict);
  if (!summary.needsThreading)
    return;
  // Work that goes on beside the loop counts toward the limit.
  if (carried.size() + pending.size() > limit && !carried.empty()) {
    Chain merged;
    pending.makeRoom(merged,
                     std::max(limit, carried.size()) - carried.size() + 1);
    carried.makeRoom(merged, std::min(limit, carried.size()));
    carried.append(std::move(merged));
  }

  SmallVector<Value> inits;
  for (Chain &chain : carried)
    inits.push_back(sync.join(op, std::exchange(chain.tokens, {})));
  llvm::SaveAndRestore insideLoop(inLoop, inLoop || !carried.empty());
  unsigned outerLimit = std::exchange(
      limit, std::max(limit, pending.size() + 1) - pending.size());
  ControlFlow loop = *ControlFlow::match(op);
  for (unsigned region = 0; region < op->getNumRegions(); ++region) {
    Chains inner = sync.unpackTokens(
        op, carried,
        region == 0 ? loop.extendHead(inits)
                    : loop.extendSecondRegion(getTokenTypes(carried)));
    visitOps(loop.getBlock(region), inner);
    yield(loop, region, std::move(inner), carried);
  }
  limit = outerLimit;
  carryOut(loop, carried, pending);
}

void Threader::visitBranch(Operation *op, const Summary &summary,
                           Chains &pending) {
  Chains entering = pending.split(summary.footprint);
  if (entering.empty() && !summary.needsThreading)
    return;
  sync.joinEach(op, entering);
  SmallVector<Chains, 2> leaving(op->getNumRegions(), entering);
  Chains carried;
  for (auto [region, inner] : llvm::zip(op->getRegions(), leaving)) {
    if (!region.empty())
      visitOps(region.front(), inner);
    carried.addExpected(inner);
  }
  if (carried.empty())
    return;
  ControlFlow branch = ControlFlow::completeBranch(op);
  for (auto [region, inner] : llvm::enumerate(leaving))
    yield(branch, region, std::move(inner), carried);
  carryOut(branch, carried, pending);
}

} // namespace

std::optional<StockFault> threadTokens(FunctionOpInterface function,
                                       const Plan &plan,
                                       const GpuAsyncPassOptions &options) {
  Synchronizer sync(options);
  Threader(function, plan, sync, options.lowering == GpuLowering::Stock)
      .visitClosed(function.getFunctionBody());
  return sync.getFirstStockFault();
}

} // namespace mlir::braid::gpu_detail
