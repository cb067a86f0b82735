#include "braid/transforms/inline/Planner.h"

#include "braid/transforms/inline/Costs.h"
#include "braid/transforms/inline/Legality.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

#include "mlir/Dialect/LLVMIR/LLVMAttrs.h"
#include <cmath>

namespace mlir::braid::inlining {

/// The least and the most that a call's frequency makes of `max-cost`.
static constexpr float kLeastFactor = 0.25, kMostFactor = 4;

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

/// Frequencies are guesses, the more so across calls, so roots temper them.
static uint64_t getAllowance(const Function &caller, const CallSite &site,
                             const Function &callee, unsigned maxCost) {
  float factor =
      std::sqrt(site.nesting.getFrequency() * std::sqrt(caller.frequency));
  factor =
      std::clamp(factor, site.nesting.loops ? 1 : kLeastFactor, kMostFactor);
  return static_cast<uint64_t>(static_cast<double>(maxCost) *
                               (factor + callee.hasInlineHint));
}

/// Returns what a copy of `callee` adds at `site`: what does not fold there,
/// less this call's part of what is saved if the callee goes. It is exact up to
/// `allowance`.
static uint64_t estimateCost(const CallSite &site, const Function &callee,
                             uint64_t allowance) {
  uint64_t cost = callee.summary.cost, saved = 0;
  if (callee.isDiscardable && !callee.isAddressTaken && callee.uses > 1)
    saved = cost / callee.uses;
  SmallVector<KnownArgument> arguments = findKnownArguments(site.call);
  if (llvm::any_of(arguments, [](KnownArgument known) {
        return known.constant || known.isSlot;
      }))
    if (auto folded = callee.summary.forecasts.getCost(
            *callee.body, std::move(arguments), allowance))
      return std::min(*folded, cost - saved);
  return cost - saved;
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

uint64_t Planner::getLargeCost() const {
  return limits.goal == Goal::All || policy
             ? UINT64_MAX
             : limits.maxCost * static_cast<uint64_t>(kMostFactor);
}

bool Planner::countsSize(const Function &caller, const Function &callee) const {
  return limits.goal == Goal::Size || caller.prefersSize || callee.isCold;
}

Reason Planner::weigh(const Function &caller, const CallSite &site,
                      const Function &callee, const Appraisal &decision) const {
  if (isForced(site, callee))
    return Reason::Forced;
  if (exceedsThreshold(caller, callee))
    return Reason::OverThreshold;

  bool shrinks = decision.cost <= getCost(site.call);
  Reason reason = Reason::TooCostly;
  if (decision.movesBody)
    reason = Reason::LastUse;
  else if (limits.goal == Goal::All)
    reason = Reason::GoalIsAll;
  else if (countsSize(caller, callee))
    reason = shrinks ? Reason::Shrinks : Reason::Grows;
  else if (site.nesting.isCold())
    reason = shrinks ? Reason::Shrinks : Reason::ColdCall;
  else if (decision.cost <= decision.allowance)
    reason = decision.cost <= limits.maxCost ? Reason::Small : Reason::Favoured;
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

Appraisal Planner::appraise(const Function &caller, const CallSite &site,
                            Function *callee, unsigned iteration) const {
  Appraisal decision;
  auto conclude = [&](Verdict verdict) {
    decision.verdict = verdict;
    return decision;
  };
  if (!callee)
    return conclude(Reason::UnknownCallee);
  if (!callee->body)
    return conclude(Reason::NoBody);

  decision.allowance = getAllowance(caller, site, *callee, limits.maxCost);
  decision.cost = callee->summary.cost;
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
  if (!decision.movesBody)
    decision.cost = estimateCost(site, *callee, decision.allowance);
  return conclude(weigh(caller, site, *callee, decision));
}

bool Planner::maySpecialize(const Function &caller,
                            const CallSite &site) const {
  const Function *callee = site.callee;
  return limits.specialize && limits.goal == Goal::Speed && !policy && callee &&
         callee->body && callee->name && callee != &caller &&
         !site.nesting.isCold() && !countsSize(caller, *callee) &&
         !callee->isNoInline && !callee->isReplaceable &&
         !callee->materializes && !site.call->hasAttr(kNoInline) &&
         !exceedsThreshold(caller, *callee) && callee->table == caller.table &&
         isa<FunctionOpInterface>(*callee->op) &&
         callee->op->getParentOp() == callee->table &&
         callee->op->hasTrait<OpTrait::IsIsolatedFromAbove>();
}

Decision Planner::decide(const Function &caller, const CallSite &site,
                         Function *callee, unsigned iteration) const {
  Decision decision = {appraise(caller, site, callee, iteration), {}};
  if (!decision.verdict.inlines())
    return decision;

  // The limits are checked before the placement, which reads the whole callee,
  // and again with what the placement adds.
  auto checkLimits = [&]() -> Obstacle {
    if (exceedsDepth(site,
                     callee->summary.depth + decision.placement.needsWrapper))
      return Reason::TooDeep;
    if (!budget.allows(decision, *callee))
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
  decision.verdict = obstacle.value_or(decision.verdict);
  return decision;
}

} // namespace mlir::braid::inlining
