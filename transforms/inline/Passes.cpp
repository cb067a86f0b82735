#include "braid/transforms/inline/Passes.h"

namespace mlir::braid {
#define GEN_PASS_DEF_BRAIDINLINEPASS
#include "braid/transforms/inline/Passes.h.inc"

namespace {
struct BraidInlinePass : impl::BraidInlinePassBase<BraidInlinePass> {
  void runOnOperation() override {
    getOperation()->emitError("--braid-inline is not implemented");
    signalPassFailure();
  }
};
} // namespace
void registerInlinerExtensions(DialectRegistry &) {}
} // namespace mlir::braid
