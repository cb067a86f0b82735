#ifndef BRAID_TRANSFORMS_INLINE_PLANNER_H
#define BRAID_TRANSFORMS_INLINE_PLANNER_H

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
};

bool isForced(const CallSite &site, const Function &callee);

/// Decides what to do with each call. Changes no IR.
class Planner {
public:
  /// The budget is set from the size that `graph` has now.
  Planner(const CallGraph &graph, const InlinerInterface &hooks,
          const Limits &limits, InlinePolicy policy)
      : graph(graph), hooks(hooks), limits(limits), policy(std::move(policy)),
        inputOps(graph.getOpCount()) {}

  /// `callee` is what `site` calls, or null if that is not known.
  Decision decide(const Function &caller, const CallSite &site,
                  Function *callee, unsigned iteration) const;

private:
  Reason weigh(const Function &caller, const CallSite &site,
               const Function &callee, Decision &decision) const;
  bool exceedsThreshold(const Function &caller, const Function &callee) const;
  bool exceedsDepth(const CallSite &site, unsigned depth) const;
  bool exceedsBudget(const Decision &decision, const Function &callee) const;

  const CallGraph &graph;
  const InlinerInterface &hooks;
  Limits limits;
  InlinePolicy policy;
  int64_t inputOps;
};

} // namespace mlir::braid::inlining

#endif // BRAID_TRANSFORMS_INLINE_PLANNER_H
