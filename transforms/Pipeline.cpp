#include "braid/transforms/Pipeline.h"

#include "braid/compat/Canonicalizer.h"
#include "braid/transforms/bufferize/Passes.h"
#include "braid/transforms/guards/Passes.h"
#include "braid/transforms/inline/Passes.h"
#include "mlir/Dialect/Async/IR/Async.h"
#include "mlir/Dialect/Linalg/Passes.h"
#include "mlir/IR/Dominance.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Transforms/CSE.h"

using namespace mlir;

namespace {
/// Upstream declares `async.create_group` pure, so `--cse` would make one group
/// of two that have the same size.
struct SafeCSEPass : PassWrapper<SafeCSEPass, OperationPass<>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(SafeCSEPass)

  StringRef getName() const override { return "CSE"; }

  void runOnOperation() override {
    Operation *root = getOperation();
    IRRewriter rewriter(&getContext());
    StringRef tag = "braid.distinct";
    root->walk([&](async::CreateGroupOp op) {
      op->setAttr(tag, DistinctAttr::create(rewriter.getUnitAttr()));
    });
    eliminateCommonSubExpressions(rewriter, getAnalysis<DominanceInfo>(), root);
    root->walk([&](async::CreateGroupOp op) { op->removeAttr(tag); });
  }
};
} // namespace

void braid::buildPipeline(OpPassManager &passes) {
  passes.addPass(createLowerGuardsPass());
  passes.addPass(createBraidInlinePass());
  // Arithmetic on whole tensors has no buffer form of its own.
  passes.addPass(createConvertElementwiseToLinalgPass());
  passes.addPass(compat::createCanonicalizer());
  passes.addPass(std::make_unique<SafeCSEPass>());
  passes.addPass(createBufferizePass());
  passes.addPass(compat::createCanonicalizer());
  passes.addPass(std::make_unique<SafeCSEPass>());
}
