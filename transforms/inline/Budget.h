#ifndef BRAID_TRANSFORMS_INLINE_BUDGET_H
#define BRAID_TRANSFORMS_INLINE_BUDGET_H

#include "braid/transforms/inline/CallOrder.h"
#include "braid/transforms/inline/Decision.h"

namespace mlir::braid::inlining {

/// Bounds the size of the output, and keeps room for the best calls.
class Budget {
public:
  /// The output may have `maxGrowth` times the ops that `graph` has now; any
  /// number if that is 0.
  Budget(const CallGraph &graph, unsigned maxGrowth);

  /// Sets ops aside for as many of the best calls as fit.
  void
  reserve(const CallOrder &order,
          function_ref<Appraisal(const Function &, const CallSite &)> appraise);

  bool allows(const Decision &decision, const Function &callee) const;
  /// Accounts for a decision that is about to be carried out.
  void spend(const Decision &decision, const Function &callee);

  /// The ops that nothing has a claim on.
  int64_t getSpare() const { return limit - graph.getOpCount() - reserved; }

private:
  const CallGraph &graph;
  int64_t limit;
  /// The rank at which the ops run out. Worse calls get none.
  unsigned lastRank = UINT_MAX;
  /// The ops that only better calls may use.
  int64_t reserved = 0;
};

} // namespace mlir::braid::inlining

#endif // BRAID_TRANSFORMS_INLINE_BUDGET_H
