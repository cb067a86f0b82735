#include "braid/transforms/inline/Report.h"

#include "braid/transforms/inline/Planner.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/FormatVariadic.h"

namespace mlir::braid::inlining {

/// `{0}` stands for the verdict's culprit.
static const char *getWording(Reason reason) {
  switch (reason) {
  case Reason::Forced:
    return "it is marked always_inline";
  case Reason::LastUse:
    return "this is the callee's last use";
  case Reason::Small:
    return "the callee is small";
  case Reason::Favoured:
    return "the call is hot, or the callee has an inline hint";
  case Reason::Shrinks:
    return "the program gets no larger";
  case Reason::GoalIsAll:
    return "the goal is all";
  case Reason::Grows:
    return "the program would grow, and size counts here";
  case Reason::ColdCall:
    return "the program would grow, and the call is cold";

  case Reason::Replaceable:
    return "the linker may replace the callee";
  case Reason::TargetFeatures:
    return "the callee needs a target feature that the caller lacks";
  case Reason::PolicyAccepted:
    return "the policy accepted it";
  case Reason::UnknownCallee:
    return "the callee is not known";
  case Reason::NoBody:
    return "the callee has no body";
  case Reason::CallIsNoInline:
    return "the call is marked no_inline";
  case Reason::CalleeIsNoInline:
    return "the callee is marked no_inline";
  case Reason::Recursive:
    return "the callee is recursive";
  case Reason::OverThreshold:
    return "the ratio of callee to caller exceeds inlining-threshold";
  case Reason::TooCostly:
    return "the callee costs too much; raise max-cost or mark it always_inline";
  case Reason::PolicyDeclined:
    return "the policy declined it";
  case Reason::TooDeep:
    return "regions would nest too deeply; raise max-depth";
  case Reason::OverBudget:
    return "the growth budget is spent; raise max-growth";
  case Reason::OutOfIterations:
    return "the iterations ran out; raise max-iterations";
  case Reason::DialectRefusesCall:
    return "no inliner interface allows this '{0}' to be inlined";
  case Reason::DialectRefusesRegion:
    return "no inliner interface allows inlining into '{0}'";
  case Reason::DialectRefusesOp:
    return "no inliner interface allows the callee's '{0}' to be inlined";
  case Reason::CallTransfersControl:
    return "'{0}' has control flow of its own";
  case Reason::UsesOwnResult:
    return "the call takes its own result";
  case Reason::SignatureMismatch:
    return "the call's types cannot be converted to the callee's";
  case Reason::OutOfScope:
    return "the callee uses symbols or values that the caller cannot see";
  case Reason::UnknownTerminator:
    return "the callee ends in '{0}', which is not a known return";
  case Reason::ExitInNestedRegion:
    return "the callee's '{0}' cannot end a block of a nested region";
  case Reason::OtherPersonality:
    return "the caller cannot take the callee's way of handling exceptions";
  case Reason::CannotUnwind:
    return "the callee's '{0}' may throw, and cannot become an invoke";
  case Reason::ArgumentPassing:
    return "an argument is passed in memory in a way that needs a call";
  case Reason::RequiredTailCall:
    return "the callee makes a call that must be a tail call";
  case Reason::StackTooLarge:
    return "the caller's stack frame would grow too large";
  case Reason::StackNotReleased:
    return "'{0}' prevents releasing the callee's stack memory";
  case Reason::AffineRules:
    return "the callee's '{0}' might not be valid outside its affine scope";
  case Reason::AssertInTask:
    return "the callee's '{0}' would fail the task, not stop the program";
  case Reason::AwaitInTaskLoop:
    return "upstream cannot lower the callee's '{0}' in a loop within a task";
  }
  llvm_unreachable("unknown reason");
}

std::string describe(StringRef outcome, const Function *callee,
                     const Decision &decision) {
  std::string text;
  llvm::raw_string_ostream os(text);
  os << outcome << " call";
  if (callee && callee->name)
    os << " to " << FlatSymbolRefAttr::get(callee->name);
  if (callee && callee->body)
    os << " (cost " << decision.cost << ", allowance " << decision.allowance
       << ")";
  os << ": ";
  const Verdict &verdict = decision.verdict;
  if (verdict.culprit)
    os << llvm::formatv(getWording(verdict.reason),
                        verdict.culprit->getStringRef());
  else
    os << getWording(verdict.reason);
  return text;
}

void Report::noteInlined(const Function &writtenIn, const CallSite &site,
                         const Function &callee, const Decision &decision) {
  ++(decision.movesBody ? movedCalls : copiedCalls);
  if (options.graph && !callee.isLocal)
    ++inlinedEdges[{writtenIn.index, callee.index}];
  if (options.remarks)
    emitRemark(site.call->getLoc(), describe("inlined", &callee, decision));
}

void Report::noteSpecialized(const CallSite &site, const Function &copy) {
  ++specializedCalls;
  if (options.remarks)
    emitRemark(site.call->getLoc())
        << "specialized call to " << FlatSymbolRefAttr::get(site.callee->name)
        << " for its constant arguments, as "
        << FlatSymbolRefAttr::get(copy.name);
}

void Report::explainKept(const CallSite &site, const Function *callee,
                         const Decision &decision, bool wasForced) {
  if (wasForced)
    emitWarning(
        site.call->getLoc(),
        describe(isForced(site, *callee) ? "kept always_inline" : "kept",
                 callee, decision));
  else if (options.remarks)
    emitRemark(site.call->getLoc(), describe("kept", callee, decision));
}

void Report::printStatistics(raw_ostream &os) {
  uint64_t keptCalls = 0;
  uint64_t erasedFunctions = 0;
  for (const Function &function : graph.getFunctions()) {
    keptCalls += function.summary.calls.size();
    erasedFunctions += function.isErased();
  }
  auto row = [&](StringRef name, auto value, StringRef meaning) {
    os << llvm::formatv("  (S) {0,8} {1,-16} - {2}\n", value, name, meaning);
  };
  os << "braid-inline\n";
  row("calls-copied", copiedCalls, "Calls replaced by a copy of the callee");
  row("calls-moved", movedCalls, "Calls replaced by the callee's own body");
  row("calls-kept", keptCalls, "Calls in the output");
  row("calls-redirected", specializedCalls, "Calls of a specialized copy");
  row("functions-erased", erasedFunctions, "Functions moved or found dead");
  row("simplifications", simplifications, "Functions given to the simplifier");
  row("ops-before", inputOps, "Operations in the input");
  row("ops-after", graph.getOpCount(), "Operations in the output");
}

/// Prints `text` within a quoted label. LLVM's `DOT::EscapeString` lets some of
/// Graphviz's escapes through.
static void printLabelText(raw_ostream &os, StringRef text) {
  for (char c : text) {
    if (c == '"' || c == '\\')
      os << '\\' << c;
    else if (c == '&')
      os << "&amp;";
    else if (static_cast<unsigned char>(c) < ' ')
      os << "\\\\" << llvm::format_hex_no_prefix(c, 2, /*Upper=*/true);
    else
      os << c;
  }
}

static void printNode(raw_ostream &os, const Function &function,
                      Operation *root) {
  SmallVector<StringAttr> path = {function.name};
  for (Operation *op = function.table; op != root; op = op->getParentOp())
    if (auto name =
            op->getAttrOfType<StringAttr>(SymbolTable::getSymbolAttrName()))
      path.push_back(name);

  os << "  f" << function.index << " [label=\"";
  llvm::interleave(
      llvm::reverse(path), os,
      [&](StringAttr name) {
        printLabelText(os, name ? name.getValue() : "(unnamed)");
      },
      "::");
  switch (function.state) {
  case State::Kept:
    os << (function.body ? "\\nkept\"" : "\\nexternal\", shape=ellipse");
    break;
  case State::MovedIntoCaller:
    os << "\\ninlined and erased\", style=dashed, color=forestgreen";
    break;
  case State::ErasedUnused:
    os << "\\nerased\", style=dotted, color=gray50, fontcolor=gray50";
    break;
  }
  os << "];\n";
}

void Report::printGraph(raw_ostream &os) {
  os << "digraph calls {\n  node [shape=box];\n";
  Edges keptEdges;
  for (const Function &function : graph.getFunctions()) {
    printNode(os, function, graph.getRoot());
    for (const CallSite &site : function.summary.calls)
      if (site.callee)
        ++keptEdges[{function.index, site.callee->index}];
  }
  auto printEdges = [&](const Edges &edges, StringRef label, StringRef style) {
    for (auto [ends, count] : edges)
      os << llvm::formatv("  f{0} -> f{1} [label=\"{2} {3}\"{4}];\n",
                          ends.first, ends.second, count, label, style);
  };
  printEdges(inlinedEdges, "inlined", ", style=dashed, color=forestgreen");
  printEdges(keptEdges, "kept", "");
  os << "}\n";
}

} // namespace mlir::braid::inlining
