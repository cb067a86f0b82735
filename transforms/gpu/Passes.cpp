#include "braid/transforms/gpu/Passes.h"

namespace mlir::braid {
#define GEN_PASS_DEF_GPUASYNCPASS
#define GEN_PASS_DEF_LOWERGPUTOKENSPASS
#include "braid/transforms/gpu/Passes.h.inc"

namespace {
struct GpuAsyncPass : impl::GpuAsyncPassBase<GpuAsyncPass> {
  void runOnOperation() override {
    getOperation()->emitError("--braid-gpu-async is not implemented");
    signalPassFailure();
  }
};
struct LowerGpuTokensPass : impl::LowerGpuTokensPassBase<LowerGpuTokensPass> {
  void runOnOperation() override {
    getOperation()->emitError("--braid-lower-gpu-tokens is not implemented");
    signalPassFailure();
  }
};
} // namespace
} // namespace mlir::braid
