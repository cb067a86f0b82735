#include "braid/transforms/inline/Canonicalizer.h"

#include "braid/compat/Canonicalizer.h"
#include "braid/transforms/support/Walk.h"
#include "mlir/IR/RegionKindInterface.h"
#include "mlir/Rewrite/PatternApplicator.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"
#include "mlir/Transforms/RegionUtils.h"

namespace mlir::braid::inlining {

FrozenRewritePatternSet collectCanonicalizations(MLIRContext *context) {
  RewritePatternSet patterns(context);
  for (Dialect *dialect : context->getLoadedDialects())
    dialect->getCanonicalizationPatterns(patterns);
  for (RegisteredOperationName name : context->getRegisteredOperations())
    name.getCanonicalizationPatterns(patterns, context);
  return {std::move(patterns), compat::getFaultyPatterns()};
}

namespace {
/// Stands for a whole set of patterns. The greedy driver sorts its set each
/// time it starts, which takes longer than simplifying a small function.
class Dispatcher : public RewritePattern {
public:
  Dispatcher(MLIRContext *context, FrozenRewritePatternSet set)
      : RewritePattern(MatchAnyOpTypeTag(), /*benefit=*/1, context),
        patterns(std::move(set)), applicator(patterns) {
    applicator.applyDefaultCostModel();
  }

  LogicalResult matchAndRewrite(Operation *op,
                                PatternRewriter &rewriter) const override {
    return applicator.matchAndRewrite(op, rewriter);
  }

private:
  FrozenRewritePatternSet patterns;
  mutable PatternApplicator applicator;
};
} // namespace

Canonicalizer::Canonicalizer(MLIRContext *context,
                             const FrozenRewritePatternSet &patterns)
    : dispatcher(RewritePatternSet(
          context, std::make_unique<Dispatcher>(context, patterns))) {}

/// Only a branch or a cycle of uses can hide dead code from the patterns.
static bool mayHideDeadCode(Operation *function) {
  auto visit = [](Region *region) {
    bool isStraight = region->empty() ||
                      (region->hasOneBlock() && !mayBeGraphRegion(*region));
    return isStraight ? WalkResult::advance() : WalkResult::interrupt();
  };
  return walkAhead<WalkOrder::PreOrder>(function, visit).wasInterrupted();
}

void Canonicalizer::run(Operation *function) {
  GreedyRewriteConfig config = compat::getCanonicalizerConfig();
  config.setRegionSimplificationLevel(GreedySimplifyRegionLevel::Disabled);
  int64_t rounds = config.getMaxIterations();
  config.setMaxIterations(1);
  IRRewriter rewriter(function->getContext());
  MutableArrayRef<Region> regions = function->getRegions();
  // Patterns that do not converge still leave valid IR.
  while (rounds--) {
    bool isStable =
        succeeded(applyPatternsGreedily(function, dispatcher, config));
    if (!isStable)
      (void)eraseUnreachableBlocks(rewriter, regions);
    else if (!mayHideDeadCode(function) ||
             failed(simplifyRegions(rewriter, regions, /*mergeBlocks=*/false)))
      return;
  }
}

} // namespace mlir::braid::inlining
