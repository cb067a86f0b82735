#include "braid/transforms/simplify/Passes.h"

#include "braid/transforms/simplify/Canonicalizer.h"
#include "braid/transforms/simplify/Materializations.h"
#include "mlir/Dialect/Async/IR/Async.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Linalg/Transforms/Transforms.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/Dominance.h"
#include "mlir/Rewrite/PatternApplicator.h"
#include "mlir/Transforms/CSE.h"

namespace mlir::braid {
#define GEN_PASS_DEF_BRAIDCANONICALIZEPASS
#define GEN_PASS_DEF_BRAIDCSEPASS
#define GEN_PASS_DEF_BRAIDELEMENTWISETOLINALGPASS
#include "braid/transforms/simplify/Passes.h.inc"
} // namespace mlir::braid

using namespace mlir;
using namespace mlir::braid::simplify;

/// Calls `simplify` on `root`, or on those of its functions that allow it.
static void forEachSimplifiable(Operation *root,
                                function_ref<void(Operation *)> simplify) {
  DenseSet<Operation *> excluded = findMaterializingFunctions(root);
  if (excluded.empty())
    return simplify(root);
  root->walk<WalkOrder::PreOrder>([&](FunctionOpInterface function) {
    if (!excluded.contains(function) &&
        function->hasTrait<OpTrait::IsIsolatedFromAbove>())
      simplify(function);
    return WalkResult::skip();
  });
}

namespace {
struct CanonicalizePass
    : braid::impl::BraidCanonicalizePassBase<CanonicalizePass> {
  using Base::Base;

  LogicalResult initialize(MLIRContext *context) override {
    rewrites = std::make_shared<Rewrites>(RewritePatternSet(context));
    return success();
  }

  void runOnOperation() override {
    Canonicalizer canonicalizer(*rewrites, remarks);
    forEachSimplifiable(getOperation(),
                        [&](Operation *op) { canonicalizer.run(op); });
  }

  std::shared_ptr<const Rewrites> rewrites;
};

struct CSEPass : braid::impl::BraidCSEPassBase<CSEPass> {
  void runOnOperation() override {
    IRRewriter rewriter(&getContext());
    StringAttr tag = rewriter.getStringAttr("braid.distinct");
    bool isTagged = false;
    getOperation()->walk([&](Operation *op) {
      if (!isa<async::CreateGroupOp, bufferization::ToBufferOp>(op))
        return;
      op->setDiscardableAttr(tag, DistinctAttr::create(rewriter.getUnitAttr()));
      isTagged = true;
    });
    forEachSimplifiable(getOperation(), [&](Operation *op) {
      eliminateCommonSubExpressions(rewriter, getAnalysis<DominanceInfo>(), op);
    });
    if (isTagged)
      getOperation()->walk(
          [&](Operation *op) { op->removeDiscardableAttr(tag); });
  }
};

struct ElementwiseToLinalgPass
    : braid::impl::BraidElementwiseToLinalgPassBase<ElementwiseToLinalgPass> {
  void runOnOperation() override {
    RewritePatternSet patterns(&getContext());
    linalg::populateElementwiseToLinalgConversionPatterns(patterns);
    FrozenRewritePatternSet frozen(std::move(patterns));
    PatternApplicator applicator(frozen);
    applicator.applyDefaultCostModel();
    PatternRewriter rewriter(&getContext());
    getOperation()->walk([&](Operation *op) {
      // From 22 on, upstream also takes a select between two whole tensors, and
      // assumes that they have one shape.
      if (!OpTrait::hasElementwiseMappableTraits(op) ||
          !llvm::all_of(op->getOperandTypes(), llvm::IsaPred<RankedTensorType>))
        return;
      rewriter.setInsertionPoint(op);
      Operation *next = op->getNextNode();
      Block *block = op->getBlock();
      if (failed(applicator.matchAndRewrite(op, rewriter)))
        return;
      // Upstream makes the destinations without an encoding.
      auto generic =
          cast<linalg::GenericOp>(next ? next->getPrevNode() : &block->back());
      for (auto [init, type] :
           llvm::zip_equal(generic.getDpsInits(), generic.getResultTypes()))
        init.setType(type);
    });
  }
};
} // namespace
