#ifndef BRAID_TRANSFORMS_INLINE_PLANNER_H
#define BRAID_TRANSFORMS_INLINE_PLANNER_H

#include "braid/transforms/inline/Budget.h"
#include "braid/transforms/inline/CallGraph.h"
#include "braid/transforms/inline/Decision.h"
#include "braid/transforms/inline/InlinePolicy.h"
#include "mlir/Transforms/InliningUtils.h"

namespace mlir::braid::inlining {

enum class Goal { Speed, Size, All };

/// The pass's options of the same names.
struct Limits {
  static constexpr unsigned kNoThreshold = -1U;

  unsigned inliningThreshold;
  unsigned maxIterations;
  unsigned maxCost;
  unsigned maxGrowth;
  unsigned maxDepth;
  Goal goal = Goal::Speed;
  unsigned maxOps = 0;
  bool specialize = true;
};

bool isForced(const CallSite &site, const Function &callee);

/// Decides what to do with each call. Changes no IR.
class Planner {
public:
  /// The budget is set from the size that `graph` has now.
  Planner(const CallGraph &graph, const InlinerInterface &hooks,
          const Limits &limits, InlinePolicy policy)
      : hooks(hooks), limits(limits), policy(std::move(policy)),
        budget(graph, limits.goal == Goal::All ? 0 : limits.maxGrowth) {}

  /// Whether the call is worth inlining, whatever the limits and the dialects
  /// say. `callee` is what `site` calls, or null if that is not known.
  Appraisal appraise(const Function &caller, const CallSite &site,
                     Function *callee, unsigned iteration) const;
  Decision decide(const Function &caller, const CallSite &site,
                  Function *callee, unsigned iteration) const;

  /// Whether a call that stays may get a copy of its callee.
  bool maySpecialize(const Function &caller, const CallSite &site) const;

  /// The cost above which a function is hardly ever copied.
  uint64_t getLargeCost() const;

  Budget &getBudget() { return budget; }
  const Budget &getBudget() const { return budget; }

private:
  Reason weigh(const Function &caller, const CallSite &site,
               const Function &callee, const Appraisal &decision) const;
  bool countsSize(const Function &caller, const Function &callee) const;

  bool exceedsThreshold(const Function &caller, const Function &callee) const;
  bool exceedsDepth(const CallSite &site, unsigned depth) const;

  const InlinerInterface &hooks;
  Limits limits;
  InlinePolicy policy;
  Budget budget;
};

} // namespace mlir::braid::inlining

#endif // BRAID_TRANSFORMS_INLINE_PLANNER_H
