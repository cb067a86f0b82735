#include "braid/transforms/inline/Planner.h"

#include "braid/transforms/inline/Legality.h"
#include "mlir/Dialect/LLVMIR/LLVMAttrs.h"

namespace mlir::braid::inlining {

/// A call in a loop may cost this many times `max-cost`.
static constexpr uint64_t kLoopFactor = 4;
/// Each constant argument, up to this many, adds `max-cost` once more.
static constexpr unsigned kMaxConstantBonuses = 3;

/// The sixteenths of the growth budget that each kind of call may use up. The
/// calls that matter more still find room when the others have had their share,
/// and the rest is for the simplifier, which now and then adds ops.
static constexpr int64_t kBudgetShares = 16;
static constexpr int64_t kOrdinaryShare = 12;
static constexpr int64_t kFavouredShare = 14;
static constexpr int64_t kForcedShare = 15;

bool isForced(const CallSite &site, const Function &callee) {
  return callee.isAlwaysInline || site.call->hasAttr(kAlwaysInline);
}

static unsigned countConstantArguments(CallOpInterface call, Region &body) {
  unsigned count = 0;
  for (auto [operand, argument] :
       llvm::zip(call.getArgOperands(), body.getArguments())) {
    Operation *source = operand.getDefiningOp();
    count += source && source->hasTrait<OpTrait::ConstantLike>() &&
             !argument.use_empty();
  }
  return count;
}

static bool isRecursive(const Function &caller, const CallSite &site,
                        Function &callee, unsigned iteration) {
  if (&caller == &callee ||
      (callee.isLocal && callee.op->isAncestor(site.call)))
    return true;
  // Moving a body leaves one function fewer, so it cannot go on for ever. But a
  // caller that is to be inlined must not be made to call itself.
  if (callee.hasOneUse())
    return callee.cutsCycle && caller.isAlwaysInline;
  return callee.cutsCycle || llvm::any_of(caller.history, [&](auto entry) {
           return entry.first == &callee && entry.second < iteration;
         });
}

static bool lacksFeatures(const Function &caller, const Function &callee) {
  auto getFeatures = [](Operation *function) {
    auto list =
        function->getAttrOfType<LLVM::TargetFeaturesAttr>("target_features");
    return list ? list.getFeatures() : ArrayRef<StringAttr>();
  };
  ArrayRef<StringAttr> present = getFeatures(caller.op),
                       needed = getFeatures(callee.op);
  return present != needed && llvm::any_of(needed, [&](StringAttr feature) {
           return feature.getValue().starts_with("+") &&
                  !llvm::is_contained(present, feature);
         });
}

/// Whether the program is no larger once all calls of `callee` are inlined.
static bool shrinks(const Function &callee) {
  uint64_t cost = callee.summary.cost;
  bool goes = callee.isDiscardable && !callee.isAddressTaken;
  return cost <= kCallCost ||
         (goes && (cost - kCallCost) * callee.uses <= cost);
}

bool Planner::exceedsThreshold(const Function &caller,
                               const Function &callee) const {
  if (limits.inliningThreshold == Limits::kNoThreshold)
    return false;
  int64_t callerOps = std::max<int64_t>(caller.summary.ops, 1);
  return !limits.inliningThreshold ||
         callee.summary.ops * 100 / callerOps > limits.inliningThreshold;
}

/// Nesting that the caller or the callee has anyway does not count.
bool Planner::exceedsDepth(const CallSite &site, unsigned depth) const {
  return depth && site.nesting.regions &&
         site.nesting.regions + depth > limits.maxDepth;
}

bool Planner::exceedsBudget(const Decision &decision,
                            const Function &callee) const {
  int64_t growth = decision.growth;
  if (decision.movesBody)
    growth -= callee.summary.ops + 1;
  if (growth <= 0 || !limits.maxGrowth || limits.goal == Goal::All)
    return false;
  int64_t share = kOrdinaryShare;
  if (decision.verdict.reason == Reason::Forced)
    share = kForcedShare;
  else if (decision.allowance > limits.maxCost)
    share = kFavouredShare;
  int64_t budget = inputOps * (limits.maxGrowth - 1) / kBudgetShares * share;
  return graph.getOpCount() + growth > inputOps + budget;
}

/// Returns whether the call is worth inlining, and fills in the allowance.
Reason Planner::weigh(const Function &caller, const CallSite &site,
                      const Function &callee, Decision &decision) const {
  if (isForced(site, callee))
    return Reason::Forced;
  if (exceedsThreshold(caller, callee))
    return Reason::OverThreshold;

  Reason reason = Reason::TooCostly;
  if (decision.movesBody)
    reason = Reason::LastUse;
  else if (limits.goal == Goal::All)
    reason = Reason::GoalIsAll;
  else if (limits.goal == Goal::Size || caller.prefersSize || callee.isCold)
    reason = shrinks(callee) ? Reason::Shrinks : Reason::Grows;
  else if (decision.cost <= limits.maxCost)
    reason = Reason::Small;
  else if (decision.cost <= decision.allowance)
    reason = Reason::Favoured;
  if (!policy)
    return reason;

  InlineCandidate candidate;
  candidate.call = site.call;
  candidate.callee = callee.op;
  candidate.cost = decision.cost;
  candidate.loopDepth = site.nesting.loops;
  candidate.constantArguments = countConstantArguments(site.call, *callee.body);
  candidate.isLastUse = decision.movesBody;
  candidate.isRecommended = Verdict(reason).inlines();
  return policy(candidate) ? Reason::PolicyAccepted : Reason::PolicyDeclined;
}

Decision Planner::decide(const Function &caller, const CallSite &site,
                         Function *callee, unsigned iteration) const {
  Decision decision;
  auto conclude = [&](Verdict verdict) {
    decision.verdict = verdict;
    return std::move(decision);
  };
  if (!callee)
    return conclude(Reason::UnknownCallee);
  if (!callee->body)
    return conclude(Reason::NoBody);

  unsigned bonuses = std::min(countConstantArguments(site.call, *callee->body),
                              kMaxConstantBonuses);
  decision.cost = callee->summary.cost;
  decision.allowance =
      limits.maxCost * ((site.nesting.loops ? kLoopFactor : 1) + bonuses +
                        callee->hasInlineHint);
  decision.movesBody = callee->hasOneUse();
  // The call and the return go.
  decision.growth = callee->summary.ops - 2;

  if (site.call->hasAttr(kNoInline))
    return conclude(Reason::CallIsNoInline);
  if (callee->isNoInline)
    return conclude(Reason::CalleeIsNoInline);
  if (callee->isReplaceable)
    return conclude(Reason::Replaceable);
  if (lacksFeatures(caller, *callee))
    return conclude(Reason::TargetFeatures);
  if (isRecursive(caller, site, *callee, iteration))
    return conclude(Reason::Recursive);
  decision.verdict = weigh(caller, site, *callee, decision);
  if (!decision.verdict.inlines())
    return decision;

  // The limits are checked before the placement, which reads the whole callee,
  // and again with what the placement adds.
  auto checkLimits = [&]() -> Obstacle {
    if (exceedsDepth(site,
                     callee->summary.depth + decision.placement.needsWrapper))
      return Reason::TooDeep;
    if (exceedsBudget(decision, *callee))
      return Reason::OverBudget;
    return std::nullopt;
  };
  Obstacle obstacle = checkLimits();
  if (!obstacle)
    obstacle = planPlacement(hooks, caller, site.call, *callee,
                             decision.movesBody, decision.placement);
  decision.growth += decision.placement.extraOps;
  if (!obstacle)
    obstacle = checkLimits();
  return conclude(obstacle.value_or(decision.verdict));
}

} // namespace mlir::braid::inlining
