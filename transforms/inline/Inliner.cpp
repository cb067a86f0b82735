// Each iteration has two sweeps. The first goes top-down and moves each
// function with a single use into its caller; bottom-up, the end of a chain
// would be moved, relocated and simplified once for every link. The second goes
// bottom-up and copies small callees, each simplified before it is weighed.

#include "braid/transforms/inline/Inliner.h"

#include "braid/transforms/inline/CallOrder.h"
#include "braid/transforms/inline/CallRewriter.h"
#include "braid/transforms/inline/DirectCalls.h"
#include "braid/transforms/inline/Specializer.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/Support/Debug.h"

#include <variant>

#define DEBUG_TYPE "braid-inline"

namespace mlir::braid::inlining {

namespace {
class Inliner {
public:
  Inliner(CallGraph &graph, const Limits &limits, InlinePolicy policy,
          Simplifier simplifier, Report &report)
      : graph(graph), limits(limits), simplifier(simplifier), report(report),
        hooks(graph.getRoot()->getContext()),
        planner(graph, hooks, limits, std::move(policy)),
        rewriter(hooks, simplifier.isCanonicalizer),
        isSimplified(graph.getFunctions().size()),
        wasCopied(graph.getFunctions().size()) {}

  LogicalResult run();

private:
  LogicalResult prepare();
  LogicalResult checkSizeOfAll();
  LogicalResult iterate();
  LogicalResult specialize();
  void moveSingleUseCallees(Function &caller);
  void copyCallees(Function &caller);
  Decision decide(const Function &caller, const CallSite &site,
                  Function *callee);
  bool waitsForTopDown(const Function &callee, const Decision &decision);
  OpenCall apply(Function &caller, const CallSite &site, Function &callee,
                 const Decision &decision,
                 function_ref<void(BlockRange)> inspect);
  LogicalResult simplify(ArrayRef<Function *> functions);
  void explainKeptCalls();

  CallGraph &graph;
  const Limits &limits;
  Simplifier simplifier;
  Report &report;
  InlinerInterface hooks;
  Planner planner;
  CallRewriter rewriter;
  /// By function: whether it is unchanged since it was last simplified.
  llvm::BitVector isSimplified;
  /// By function: whether this iteration has copied it.
  llvm::BitVector wasCopied;
  unsigned iteration = 0;
  uint64_t changes = 0;
};
} // namespace

Decision Inliner::decide(const Function &caller, const CallSite &site,
                         Function *callee) {
  Decision decision = planner.decide(caller, site, callee, iteration);
  LLVM_DEBUG(llvm::dbgs() << site.call->getLoc() << ": "
                          << describe(decision.verdict.inlines() ? "accepted"
                                                                 : "declined",
                                      callee, decision)
                          << "\n");
  return decision;
}

OpenCall Inliner::apply(Function &caller, const CallSite &site,
                        Function &callee, const Decision &decision,
                        function_ref<void(BlockRange)> inspect) {
  ++changes;
  isSimplified.reset(caller.index);
  caller.inlinedStackBytes += decision.placement.stack.bytes;
  auto remember = [&](Function *function, unsigned when) {
    if (!llvm::is_contained(llvm::make_first_range(caller.history), function))
      caller.history.emplace_back(function, when);
  };
  for (auto [function, when] : callee.history)
    remember(function, when);
  if (callee.isAddressTaken && callee.summary.hasIndirectCalls)
    remember(&callee, iteration);
  planner.getBudget().spend(decision, callee);
  graph.noteInlining(caller, site, callee, decision.growth);

  OpenCall open = rewriter.open(site.call, callee.op, decision, inspect);
  if (callee.isLocal) {
    // The call uses the callee as a value, so it has to go first.
    rewriter.close(std::exchange(open, {}));
  }
  if (decision.movesBody)
    graph.erase(callee, State::MovedIntoCaller);
  return open;
}

void Inliner::moveSingleUseCallees(Function &caller) {
  auto isSingleUse = [](const CallSite &site) {
    return site.callee && site.callee->hasOneUse();
  };
  SmallVectorImpl<CallSite> &kept = caller.summary.calls;
  if (llvm::none_of(kept, isSingleUse))
    return;

  // A call to visit, with the function it was written in, or one to close.
  using Visit = std::pair<CallSite, Function *>;
  SmallVector<std::variant<Visit, OpenCall>> worklist;
  auto push = [&](SmallVectorImpl<CallSite> &sites, Function &writtenIn) {
    while (!sites.empty())
      worklist.push_back(Visit(sites.pop_back_val(), &writtenIn));
  };
  push(kept, caller);

  SmallVector<CallSite> exposed;
  while (!worklist.empty()) {
    auto next = worklist.pop_back_val();
    if (auto *open = std::get_if<OpenCall>(&next)) {
      rewriter.close(*open);
      continue;
    }
    auto [site, writtenIn] = std::get<Visit>(next);
    Decision decision;
    if (isSingleUse(site) && site.callee != &caller) {
      // In a cycle, a callee may have had its turn as a caller.
      if (!site.callee->summary.released.empty())
        graph.refresh(*site.callee);
      decision = decide(caller, site, site.callee);
    }
    if (!decision.verdict.inlines()) {
      kept.push_back(site);
      continue;
    }

    Function &callee = *site.callee;
    report.noteInlined(*writtenIn, site, callee, decision);
    Nesting nesting = site.nesting;
    nesting.regions += decision.placement.needsWrapper;
    worklist.push_back(
        apply(caller, site, callee, decision, [&](BlockRange blocks) {
          if (!callee.summary.calls.empty())
            graph.findCalls(blocks, nesting, exposed);
        }));
    push(exposed, callee);
  }
}

/// Returns whether a move is better left to the next top-down sweep. It is not
/// if it is cheap, or costs no more than a copy that has just been made.
bool Inliner::waitsForTopDown(const Function &callee,
                              const Decision &decision) {
  if (!decision.movesBody || callee.isLocal)
    return false;
  return decision.cost > decision.allowance && !wasCopied.test(callee.index);
}

void Inliner::copyCallees(Function &caller) {
  for (const CallSite &site : caller.summary.calls) {
    Function *callee = graph.getCallee(site);
    // It can only be moved, top-down. In this sweep it may be half rewritten.
    if (callee && callee->cutsCycle)
      continue;
    Decision decision = decide(caller, site, callee);
    if (!decision.verdict.inlines() || waitsForTopDown(*callee, decision))
      continue;
    if (!callee->isLocal)
      wasCopied.set(callee->index);
    report.noteInlined(caller, site, *callee, decision);
    OpenCall open = apply(caller, site, *callee, decision, [](BlockRange) {});
    if (open.call)
      rewriter.close(open);
  }
}

/// Simplifies those of `functions` that have changed, and reads them again.
LogicalResult Inliner::simplify(ArrayRef<Function *> functions) {
  SmallVector<Function *> changed;

  for (Function *function : functions) {
    if (function->isErased() || isSimplified.test(function->index))
      continue;
    changed.push_back(function);
  }
  auto resolveIndirectCalls = [&] {
    for (Function *function : changed)
      if (function->summary.hasIndirectCalls)
        makeCallsDirect(graph, *function);
  };
  resolveIndirectCalls();
  if (failed(simplifier.run(changed)))
    return failure();
  resolveIndirectCalls();

  report.noteSimplified(changed.size());
  changes += changed.size();
  for (Function *function : changed) {
    isSimplified.set(function->index);
    graph.refresh(*function);
  }
  graph.eraseUnused();
  return success();
}

/// Most functions can wait to be simplified until their calls are inlined. This
/// does those on which the first decisions depend.
LogicalResult Inliner::prepare() {
  graph.eraseUnreachable();
  bool comparesSizes = limits.inliningThreshold != Limits::kNoThreshold;
  SmallVector<Function *> early;
  for (Function &function : graph.getFunctions())
    if (function.body && (comparesSizes || function.summary.hasIndirectCalls))
      early.push_back(&function);
  if (early.empty())
    return success();
  LogicalResult result = simplify(early);
  graph.eraseUnreachable();
  return result;
}

/// Counts the ops that inlining every call would give, before it makes any.
LogicalResult Inliner::checkSizeOfAll() {
  SmallVector<uint64_t> sizes(graph.getFunctions().size());
  uint64_t total = 0;
  for (ArrayRef<Function *> level :
       orderCalls(graph, planner.getLargeCost()).levels) {
    for (Function *function : level) {
      uint64_t &size = sizes[function->index] = function->summary.ops;
      for (const CallSite &site : function->summary.calls)
        if (planner.appraise(*function, site, site.callee, iteration)
                .verdict.inlines())
          size += sizes[site.callee->index];
      bool stays = !function->isDiscardable || function->isAddressTaken ||
                   function->cutsCycle || function->isNoInline;
      total += stays ? size : 0;
      if (std::max(size, total) > limits.maxOps)
        return emitError(function->op.getLoc())
               << "with all calls inlined, this function would bring the "
                  "program to over "
               << limits.maxOps
               << " ops; raise max-ops, or choose another goal";
    }
  }
  return success();
}

LogicalResult Inliner::iterate() {
  uint64_t changesBefore = changes;
  LLVM_DEBUG(llvm::dbgs() << "iteration " << iteration << ", top-down, with "
                          << graph.getOpCount() << " ops\n");
  CallOrder order = orderCalls(graph, planner.getLargeCost());
  for (Function *function : order.topDown)
    if (!function->isErased())
      moveSingleUseCallees(*function);
  if (changes != changesBefore)
    order = orderCalls(graph, planner.getLargeCost());

  LLVM_DEBUG(llvm::dbgs() << "iteration " << iteration << ", bottom-up, in "
                          << order.levels.size() << " levels\n");
  wasCopied.reset();
  planner.getBudget().reserve(
      order, [&](const Function &caller, const CallSite &site) {
        return planner.appraise(caller, site, site.callee, iteration);
      });
  for (ArrayRef<Function *> level : order.levels) {
    for (Function *function : level)
      if (!function->isErased())
        copyCallees(*function);
    if (failed(simplify(level)))
      return failure();
  }
  graph.eraseUnreachable();
  return success();
}

/// Comes after the first iteration, when it is known which calls stay. The next
/// ones inline what the copies call.
LogicalResult Inliner::specialize() {
  SmallVector<Function *> copies =
      specializeCalls(graph, hooks, planner, report);
  isSimplified.resize(graph.getFunctions().size());
  wasCopied.resize(graph.getFunctions().size());
  if (failed(simplify(copies)))
    return failure();
  if (!copies.empty())
    graph.eraseUnreachable();
  return success();
}

/// Only now is it known which calls stay, so the planner is asked once more.
void Inliner::explainKeptCalls() {
  for (Function &caller : graph.getFunctions()) {
    for (const CallSite &site : caller.summary.calls) {
      Function *callee = graph.getCallee(site);
      bool wasForced = callee && callee->body &&
                       (isForced(site, *callee) ||
                        (limits.goal == Goal::All && !callee->isNoInline &&
                         !callee->cutsCycle));
      if (!wasForced && !report.emitsRemarks())
        continue;
      Decision decision = planner.decide(caller, site, callee, iteration);
      if (decision.verdict.inlines())
        decision.verdict = Reason::OutOfIterations;
      wasForced &= decision.verdict.reason != Reason::CallIsNoInline;
      report.explainKept(site, callee, decision, wasForced);
    }
  }
}

LogicalResult Inliner::run() {
  if (failed(prepare()) ||
      (limits.goal == Goal::All && limits.maxOps && failed(checkSizeOfAll())))
    return failure();
  do {
    changes = 0;
    if (failed(iterate()) || (!iteration && failed(specialize())))
      return failure();
  } while (++iteration < limits.maxIterations && changes);
  explainKeptCalls();
  return success();
}

LogicalResult inlineCalls(CallGraph &graph, const Limits &limits,
                          InlinePolicy policy, Simplifier simplifier,
                          Report &report) {
  return Inliner(graph, limits, std::move(policy), simplifier, report).run();
}

} // namespace mlir::braid::inlining
