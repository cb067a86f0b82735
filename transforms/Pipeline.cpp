#include "braid/transforms/Pipeline.h"

#include "braid/compat/Canonicalizer.h"
#include "braid/transforms/bufferize/Passes.h"
#include "braid/transforms/guards/Passes.h"
#include "braid/transforms/inline/Passes.h"
#include "mlir/Dialect/Async/IR/Async.h"
#include "mlir/Dialect/Linalg/Passes.h"
#include "mlir/Dialect/Linalg/Transforms/Transforms.h"
#include "mlir/IR/Dominance.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Pass/PassRegistry.h"
#include "mlir/Transforms/CSE.h"
#include "mlir/Transforms/DialectConversion.h"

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

/// From 22 on, `--convert-elementwise-to-linalg` also takes a select between
/// two whole tensors, and assumes that they have one shape.
struct SafeElementwisePass : PassWrapper<SafeElementwisePass, OperationPass<>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(SafeElementwisePass)

  StringRef getName() const override { return "ElementwiseToLinalg"; }

  void getDependentDialects(DialectRegistry &registry) const override {
    createConvertElementwiseToLinalgPass()->getDependentDialects(registry);
  }

  void runOnOperation() override {
    RewritePatternSet patterns(&getContext());
    linalg::populateElementwiseToLinalgConversionPatterns(patterns);
    ConversionTarget target(getContext());
    target.markUnknownOpDynamicallyLegal([](Operation *op) {
      return !OpTrait::hasElementwiseMappableTraits(op) ||
             !llvm::all_of(op->getOperandTypes(),
                           llvm::IsaPred<RankedTensorType>);
    });
    if (failed(applyPartialConversion(getOperation(), target,
                                      std::move(patterns))))
      signalPassFailure();
  }
};

struct PipelineFlags : PassPipelineOptions<PipelineFlags> {
  Option<bool> remarks{
      *this, "remarks",
      llvm::cl::desc(
          "Name each allocation and copy left in a loop, and its reason")};
  Option<bool> strictLoops{
      *this, "strict-loops",
      llvm::cl::desc("Make each allocation or copy left in a loop an error")};
};
} // namespace

void braid::buildPipeline(OpPassManager &passes, PipelineOptions options) {
  passes.addPass(createLowerGuardsPass());
  passes.addPass(createBraidInlinePass());
  // Arithmetic on whole tensors has no buffer form of its own.
  passes.addPass(std::make_unique<SafeElementwisePass>());
  passes.addPass(compat::createCanonicalizer());
  passes.addPass(std::make_unique<SafeCSEPass>());
  passes.addPass(createBufferizePass({options.remarks, options.strictLoops}));
  passes.addPass(compat::createCanonicalizer());
  passes.addPass(std::make_unique<SafeCSEPass>());
}

void braid::registerPipeline() {
  PassPipelineRegistration<PipelineFlags>(
      "braid-pipeline", "Lowers guards, inlines, bufferizes and cleans up",
      [](OpPassManager &passes, const PipelineFlags &flags) {
        buildPipeline(passes, {flags.remarks, flags.strictLoops});
      });
}
