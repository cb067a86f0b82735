#include "braid/transforms/inline/Budget.h"

#include <limits>

namespace mlir::braid::inlining {

/// Calls are ranked by the part of their allowance that they need, in this many
/// steps. Rank 0 is for those that must be inlined, or add nothing.
static constexpr unsigned kRanks = 16;
/// One part in this many is left for the simplifier, which may add ops.
static constexpr int64_t kSimplifierShare = 16;
static constexpr int64_t kUnlimited = std::numeric_limits<int64_t>::max();

static unsigned getRank(const Appraisal &decision, uint64_t cost) {
  Reason reason = decision.verdict.reason;
  if (reason == Reason::PolicyAccepted)
    return kRanks;
  if (reason != Reason::Small && reason != Reason::Favoured)
    return 0;
  return llvm::divideCeil(cost * kRanks,
                          std::max<uint64_t>(decision.allowance, 1));
}

static int64_t getNetGrowth(const Decision &decision, const Function &callee) {
  return decision.growth - (decision.movesBody ? callee.summary.ops + 1 : 0);
}

Budget::Budget(const CallGraph &graph, unsigned maxGrowth)
    : graph(graph), limit(kUnlimited) {
  if (maxGrowth)
    limit = graph.getOpCount() + graph.getOpCount() * (maxGrowth - 1) *
                                     (kSimplifierShare - 1) / kSimplifierShare;
}

namespace {
struct Candidate {
  const Function *caller, *callee;
  Appraisal decision;
};
} // namespace

/// Returns the ops that the candidates below `rank` would add, or `cap` if that
/// is less. Each callee has grown by its own candidates first.
static int64_t predictGrowth(ArrayRef<Candidate> candidates, size_t functions,
                             unsigned rank, int64_t cap) {
  SmallVector<int64_t> addedOps(functions), addedCost(functions);
  int64_t total = 0;
  for (const auto &[caller, callee, decision] : candidates) {
    int64_t cost =
        static_cast<int64_t>(decision.cost) + addedCost[callee->index];
    if (getRank(decision, cost) >= rank)
      continue;
    int64_t ops =
        std::max<int64_t>(decision.growth, 0) + addedOps[callee->index];
    addedOps[caller->index] += ops;
    addedCost[caller->index] = std::min(addedCost[caller->index] + cost, cap);
    total += decision.movesBody ? 0 : ops;
    if (total >= cap)
      return cap;
  }
  return total;
}

void Budget::reserve(
    const CallOrder &order,
    function_ref<Appraisal(const Function &, const CallSite &)> appraise) {
  reserved = 0;
  lastRank = UINT_MAX;
  if (limit == kUnlimited)
    return;
  std::vector<Candidate> candidates;
  size_t functions = 0;
  for (ArrayRef<Function *> level : order.levels) {
    for (const Function *caller : level) {
      functions = std::max<size_t>(functions, caller->index + 1);
      for (const CallSite &site : caller->summary.calls)
        if (Appraisal decision = appraise(*caller, site);
            decision.verdict.inlines())
          candidates.push_back({caller, site.callee, decision});
    }
  }
  int64_t spare = getSpare();
  auto predict = [&](unsigned rank) {
    return predictGrowth(candidates, functions, rank, spare + 1);
  };
  if (spare <= 0 || predict(kRanks + 1) <= spare)
    return;
  // Forced calls have the first claim, even if they do not all fit.
  lastRank =
      *llvm::partition_point(llvm::seq(1U, kRanks + 1), [&](unsigned rank) {
        return predict(rank + 1) <= spare;
      });
  reserved = std::min(predict(lastRank), spare);
}

bool Budget::allows(const Decision &decision, const Function &callee) const {
  int64_t growth = getNetGrowth(decision, callee);
  unsigned rank = getRank(decision, decision.cost);
  return growth <= 0 ||
         (rank <= lastRank &&
          growth <= getSpare() + (rank < lastRank ? reserved : 0));
}

void Budget::spend(const Decision &decision, const Function &callee) {
  if (getRank(decision, decision.cost) < lastRank)
    reserved -=
        std::clamp<int64_t>(getNetGrowth(decision, callee), 0, reserved);
}

} // namespace mlir::braid::inlining
