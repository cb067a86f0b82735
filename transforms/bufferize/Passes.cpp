#include "braid/transforms/bufferize/Passes.h"

namespace mlir::braid {
#define GEN_PASS_DEF_BUFFERIZEPASS
#include "braid/transforms/bufferize/Passes.h.inc"

namespace {
struct BufferizePass : impl::BufferizePassBase<BufferizePass> {
  void runOnOperation() override {
    getOperation()->emitError("--braid-bufferize is not implemented");
    signalPassFailure();
  }
};
} // namespace
} // namespace mlir::braid
