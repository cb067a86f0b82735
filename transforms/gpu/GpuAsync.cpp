#include "Graphs.h"
#include "Threading.h"
#include "Tokens.h"
#include "braid/transforms/gpu/Passes.h"
#include "braid/transforms/support/Walk.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"

namespace mlir::braid {

#define GEN_PASS_DEF_GPUASYNCPASS
#define GEN_PASS_DEF_GPUEFFECTSPASS
#include "braid/transforms/gpu/Passes.h.inc"

using namespace gpu_detail;

namespace {

bool hasGpuOps(Operation *function) {
  return function
      ->walk([](gpu::AsyncOpInterface) { return WalkResult::interrupt(); })
      .wasInterrupted();
}

/// The input may await a token in a loop or a branch, and so use it up any
/// number of times. Such a consumer is made to wait for the task itself, and
/// the task for the token.
class RepeatedUseRemover {
public:
  explicit RepeatedUseRemover(RewriterBase &rewriter) : rewriter(rewriter) {}

  void run(FunctionOpInterface function) {
    for (Operation *op : getBodyOps(function)) {
      if (auto task = dyn_cast<TaskOpInterface>(op))
        visitTask(task);
      else if (isa<AwaitOpInterface>(op))
        visitAwait(op);
    }
    for (auto &[task, indices] : toWaitFor)
      waitInside(task, indices);
  }

private:
  /// Returns the task to wait for in place of `use`, if any.
  TaskOpInterface bypass(OpOperand &use) {
    auto producer = use.get().getDefiningOp<TaskOpInterface>();
    if (!producer || !holdsToken(use.get()) || isAwaitedOnce(use))
      return nullptr;
    unsigned index = cast<OpResult>(use.get()).getResultNumber() - 1;
    toWaitFor[producer].insert(index);
    return producer;
  }

  void visitAwait(Operation *await) {
    TaskOpInterface producer = bypass(await->getOpOperand(0));
    if (!producer)
      return;
    rewriter.setInsertionPoint(await);
    producer.createAwait(rewriter, await->getLoc(), producer.getTaskToken())
        ->setDiscardableAttrs(await->getDiscardableAttrDictionary());
    rewriter.replaceOp(await, createJoin(rewriter, await->getLoc(), {}));
  }

  void visitTask(TaskOpInterface task) {
    Block &body = task.getTaskBody();
    for (unsigned i = body.getNumArguments(); i-- > 0;) {
      TaskOpInterface producer = bypass(task.getTaskOperands()[i]);
      if (!producer)
        continue;
      rewriter.setInsertionPointToStart(&body);
      rewriter.replaceAllUsesWith(body.getArgument(i),
                                  createJoin(rewriter, task.getLoc(), {}));
      body.eraseArgument(i);
      task.getTaskOperands().erase(i);
      task.getTaskDependencies().append(producer.getTaskToken());
    }
  }

  void waitInside(TaskOpInterface task, const SetVector<unsigned> &indices) {
    Operation *yield = task.getTaskBody().getTerminator();
    SetVector<Value> tokens;
    for (unsigned index : indices)
      tokens.insert(yield->getOperand(index));
    rewriter.setInsertionPoint(yield);
    createHostWait(rewriter, yield->getLoc(), tokens.getArrayRef());
    for (auto [result, operand] :
         llvm::zip(task.getTaskResults(), yield->getOpOperands()))
      if (!result.use_empty() && tokens.contains(operand.get()))
        operand.set(createJoin(rewriter, yield->getLoc(), {}));
  }

  RewriterBase &rewriter;
  /// The positions among each task's yielded values.
  llvm::MapVector<TaskOpInterface, SetVector<unsigned>> toWaitFor;
};

/// Stock lowering takes whatever a task yields for a stream.
void yieldStreams(RewriterBase &rewriter, TaskOpInterface task) {
  Operation *terminator = task.getTaskBody().getTerminator();
  rewriter.setInsertionPoint(terminator);
  DenseMap<Value, Value> streams;
  for (OpOperand &operand : terminator->getOpOperands()) {
    if (!isToken(operand.get()) || !isEvent(operand.get()))
      continue;
    Value &stream = streams[operand.get()];
    if (!stream)
      stream = createJoin(rewriter, terminator->getLoc(), operand.get());
    operand.set(stream);
  }
}

struct GpuAsyncPass : impl::GpuAsyncPassBase<GpuAsyncPass> {
  using Base::Base;

  LogicalResult checkOptions() {
    Location loc = getOperation()->getLoc();
    if (maxStreams < 1 || maxStreams > Chains::kLimit)
      return emitError(loc)
             << "max-streams must be from 1 to " << Chains::kLimit
             << ", but is " << maxStreams.getValue();
    if (graphs && lowering == GpuLowering::Stock)
      return emitError(loc, "graphs needs lowering=braid");
    return success();
  }

  void runOnOperation() override {
    if (failed(checkOptions()) || failed(recordEffects(getOperation())))
      return signalPassFailure();
    GpuAsyncPassOptions options = {graphs ? GpuLowering::Braid
                                          : lowering.getValue(),
                                   remarks, maxStreams, graphs};
    FootprintAnalysis analysis(options.lowering == GpuLowering::Stock,
                               options.lowering == GpuLowering::Braid);
    IRRewriter rewriter(&getContext());
    bool shouldWarn = options.lowering == GpuLowering::Unspecified;
    // Alone, a function cannot see its callees.
    bool callsMayFail = isa<FunctionOpInterface>(getOperation()) ||
                        walkAhead(getOperation(), [](cf::AssertOp) {
                          return WalkResult::interrupt();
                        }).wasInterrupted();
    for (FunctionOpInterface function : getHostFunctions(getOperation())) {
      RepeatedUseRemover(rewriter).run(function);
      std::optional<StockFault> fault;
      if (hasGpuOps(function))
        fault = threadTokens(
            function, makePlan(function, analysis, options, callsMayFail),
            options);
      if (fault && std::exchange(shouldWarn, false))
        emitWarning(fault->loc)
            << "stock --gpu-to-llvm would " << fault->what
            << "; use --braid-gpu-async=lowering=stock for it, or "
               "lowering=braid for --braid-to-llvm";
      walkAhead(function, [&](TaskOpInterface task) {
        yieldStreams(rewriter, splitTokenResults(rewriter, task));
      });
      if (graphs)
        markGraphs(function);
    }
  }
};

struct GpuEffectsPass : impl::GpuEffectsPassBase<GpuEffectsPass> {
  void runOnOperation() override {
    if (failed(recordEffects(getOperation())))
      signalPassFailure();
  }
};

} // namespace
} // namespace mlir::braid
