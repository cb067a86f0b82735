#include "braid/transforms/to_llvm/Passes.h"

namespace mlir::braid {
#define GEN_PASS_DEF_TOLLVMPASS
#include "braid/transforms/to_llvm/Passes.h.inc"

namespace {
struct ToLLVMPass : impl::ToLLVMPassBase<ToLLVMPass> {
  void runOnOperation() override {
    getOperation()->emitError("--braid-to-llvm is not implemented");
    signalPassFailure();
  }
};
} // namespace
} // namespace mlir::braid
