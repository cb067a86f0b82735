#include "Threading.h"
#include "Tokens.h"
#include "braid/transforms/gpu/Passes.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"

namespace mlir::braid {

#define GEN_PASS_DEF_GPUASYNCPASS
#include "braid/transforms/gpu/Passes.h.inc"

using namespace gpu_detail;

namespace {

bool hasGpuOps(Operation *function) {
  return function
      ->walk([](gpu::AsyncOpInterface) { return WalkResult::interrupt(); })
      .wasInterrupted();
}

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

  void runOnOperation() override {
    FootprintAnalysis analysis(lowering == GpuLowering::Stock);
    IRRewriter rewriter(&getContext());
    bool shouldWarn = lowering == GpuLowering::Unspecified;
    for (FunctionOpInterface function : getHostFunctions(getOperation())) {
      if (!hasGpuOps(function))
        continue;
      std::optional<Location> carrier = threadTokens(
          function, makePlan(function, analysis), {lowering, remarks});
      if (carrier && std::exchange(shouldWarn, false))
        emitWarning(*carrier)
            << "a gpu token is carried through this op, which stock "
               "--gpu-to-llvm lowers wrongly; give --braid-gpu-async the "
               "option "
               "lowering=stock for it, or lowering=braid for --braid-to-llvm";
      function.walk([&](TaskOpInterface task) {
        yieldStreams(rewriter, splitTokenResults(rewriter, task));
      });
    }
  }
};

} // namespace
} // namespace mlir::braid
