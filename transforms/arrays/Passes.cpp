#include "braid/transforms/arrays/Passes.h"

namespace mlir::braid {
#define GEN_PASS_DEF_LOWERARRAYSPASS
#include "braid/transforms/arrays/Passes.h.inc"

namespace {
struct LowerArraysPass : impl::LowerArraysPassBase<LowerArraysPass> {
  void runOnOperation() override {}
};
} // namespace

void registerArrayExtensions(DialectRegistry &) {}
} // namespace mlir::braid
