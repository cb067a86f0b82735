#include "braid/transforms/simplify/Canonicalizer.h"

#include "braid/transforms/support/Walk.h"
#include "mlir/IR/Matchers.h"
#include "mlir/IR/RegionKindInterface.h"
#include "mlir/Transforms/FoldUtils.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"
#include "mlir/Transforms/RegionUtils.h"

namespace mlir::braid::simplify {

/// The number of ops from which a nested region is first simplified alone.
static constexpr size_t kLargeRegion = 256;

Canonicalizer::Canonicalizer(const Rewrites &rewrites, bool remarks)
    : dispatcher(RewritePatternSet(rewrites.getContext(),
                                   rewrites.createDispatcher(remarks))) {}

using Batch = SmallVector<Operation *, 0>;

/// Gives each large region within `op` a batch, inner ones first, and appends
/// the other ops to `rest`.
static void findBatches(Operation *op, Batch &rest,
                        SmallVectorImpl<Batch> &batches) {
  for (Region &region : op->getRegions()) {
    size_t first = rest.size();
    for (Operation &nested : region.getOps()) {
      rest.push_back(&nested);
      findBatches(&nested, rest, batches);
    }
    if (rest.size() - first >= kLargeRegion) {
      batches.emplace_back(rest.begin() + first, rest.end());
      rest.truncate(first);
    }
  }
}

namespace {
struct ErasedOps : RewriterBase::Listener {
  void notifyOperationErased(Operation *op) override { ops.insert(op); }
  DenseSet<Operation *> ops;
};
} // namespace

static SmallVector<Batch, 0> findBatches(Operation *function) {
  SmallVector<Batch, 0> batches;
  Batch rest;
  for (Region &region : function->getRegions()) {
    for (Operation &op : region.getOps()) {
      prefetchAfter(&op);
      findBatches(&op, rest, batches);
    }
  }
  return batches;
}

/// After each rewrite the greedy driver looks again at the ops around it, and
/// so at all of their bodies. Within a batch, it does not see those ops.
bool Canonicalizer::runOnLargeRegions(Operation *function) {
  SmallVector<Batch, 0> batches = findBatches(function);
  // Folds need not end in unreachable code, where an op may use itself.
  IRRewriter rewriter(function->getContext());
  if (!batches.empty() &&
      succeeded(eraseUnreachableBlocks(rewriter, function->getRegions())))
    batches = findBatches(function);

  ErasedOps erased;
  GreedyRewriteConfig config;
  config.setListener(&erased).enableFolding(false);
  bool anyChanged = false;
  for (Batch &batch : batches) {
    llvm::erase_if(batch,
                   [&](Operation *op) { return erased.ops.contains(op); });
    // The driver starts from the end.
    std::reverse(batch.begin(), batch.end());
    bool changed = false;
    (void)applyOpPatternsGreedily(batch, dispatcher, config, &changed);
    anyChanged |= changed;
  }
  return anyChanged;
}

/// Only a branch or a cycle of uses can hide dead code from the patterns.
static bool mayHideDeadCode(Operation *function) {
  auto visit = [](Region *region) {
    bool isStraight = region->empty() ||
                      (region->hasOneBlock() && !mayBeGraphRegion(*region));
    return isStraight ? WalkResult::advance() : WalkResult::interrupt();
  };
  return walkAhead<WalkOrder::PreOrder>(function, visit).wasInterrupted();
}

/// Merges equal constants, and returns the ops that use one or are unused.
static Batch findFoldCandidates(Operation *function) {
  OperationFolder folder(function->getContext());
  auto isConstant = [](Value value) {
    return matchPattern(value, m_Constant());
  };
  Batch candidates;
  walkAhead<WalkOrder::PreOrder>(function, [&](Operation *op) {
    Attribute constant;
    if (matchPattern(op, m_Constant(&constant)) &&
        !folder.insertKnownConstant(op, constant))
      return WalkResult::skip();
    if ((op->getNumResults() && op->use_empty()) ||
        llvm::any_of(op->getOperands(), isConstant))
      candidates.push_back(op);
    return WalkResult::advance();
  });
  return candidates;
}

void Canonicalizer::propagateConstants(Operation *function) {
  IRRewriter rewriter(function->getContext());
  GreedyRewriteConfig config;
  config.setScope(&function->getRegion(0)).enableFolding(false);
  int64_t rounds = config.getMaxIterations();
  do {
    Batch candidates = findFoldCandidates(function);
    // The driver starts from the end.
    std::reverse(candidates.begin(), candidates.end());
    (void)applyOpPatternsGreedily(candidates, dispatcher, config);
  } while (
      succeeded(eraseUnreachableBlocks(rewriter, function->getRegions())) &&
      --rounds);
}

void Canonicalizer::run(Operation *function) {
  int64_t rounds = GreedyRewriteConfig().getMaxIterations();
  for (int64_t round = 0; round < rounds && runOnLargeRegions(function);)
    ++round;
  GreedyRewriteConfig config;
  config.setUseTopDownTraversal(true).enableFolding(false).setMaxIterations(1);
  config.setRegionSimplificationLevel(GreedySimplifyRegionLevel::Disabled);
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

} // namespace mlir::braid::simplify
