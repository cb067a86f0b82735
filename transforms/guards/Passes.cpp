#include "braid/transforms/guards/Passes.h"

namespace mlir::braid {
#define GEN_PASS_DEF_LOWERGUARDSPASS
#define GEN_PASS_DEF_LOWERIOPASS
#include "braid/transforms/guards/Passes.h.inc"

namespace {
struct LowerGuardsPass : impl::LowerGuardsPassBase<LowerGuardsPass> {
  void runOnOperation() override {}
};
struct LowerIOPass : impl::LowerIOPassBase<LowerIOPass> {
  void runOnOperation() override {}
};
} // namespace

void registerGuardExtensions(DialectRegistry &) {}
} // namespace mlir::braid
