#include "braid/transforms/inline/Specializer.h"

#include "braid/transforms/inline/Costs.h"
#include "braid/transforms/inline/Legality.h"
#include "braid/transforms/support/Subprograms.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "llvm/ADT/MapVector.h"

namespace mlir::braid::inlining {

/// The most sets of constants that are weighed for one function.
static constexpr size_t kMaxVariants = 4;
/// The work that a direct call saves, given that it may be inlined next.
static constexpr uint64_t kResolvedCallWork = 20;
/// Calls that are counted beyond this say no more about how hot a callee is.
static constexpr uint64_t kMaxCallWeight = 2 * kLoopFactor;

namespace {
/// Calls of one function with the same constants.
struct Variant {
  Function *callee = nullptr;
  SmallVector<KnownArgument> arguments;
  SmallVector<std::pair<Function *, CallSite *>> calls;
  uint64_t weight = 0;
  /// The work that it saves for each unit of its cost.
  double merit = 0;
};
} // namespace

/// Returns the arguments that a constant may replace. A recursive function has
/// to pass them on unchanged, or only its first level would gain.
static llvm::BitVector findReplaceableArguments(const Function &function) {
  llvm::BitVector replaceable(function.body->getNumArguments());
  auto interface = cast<FunctionOpInterface>(*function.op);
  for (BlockArgument argument : function.body->getArguments()) {
    unsigned position = argument.getArgNumber();
    auto isKept = [&](CallSite site) {
      OperandRange operands = site.call.getArgOperands();
      return site.callee != &function ||
             (position < operands.size() && operands[position] == argument);
    };
    replaceable[position] =
        !argument.use_empty() && llvm::all_of(function.summary.calls, isKept) &&
        !interface.getArgAttr(position, LLVM::LLVMDialect::getByValAttrName());
  }
  return replaceable;
}

/// Returns the calls of each function, in the order of the text.
static auto groupCalls(CallGraph &graph, const Planner &planner) {
  llvm::MapVector<Function *, SmallVector<std::pair<Function *, CallSite *>>>
      calls;
  for (Function &caller : graph.getFunctions())
    for (CallSite &site : caller.summary.calls)
      if (planner.maySpecialize(caller, site) &&
          llvm::any_of(site.call.getArgOperands(), [](Value operand) {
            return matchPattern(operand, m_Constant());
          }))
        calls[site.callee].emplace_back(&caller, &site);
  return calls;
}

/// Keeps the scalars and the addresses of functions among a call's constants.
static SmallVector<KnownArgument>
findConstants(CallGraph &graph, CallSite &site,
              const llvm::BitVector &replaceable) {
  SmallVector<KnownArgument> arguments = findKnownArguments(site.call);
  for (auto [position, argument] : llvm::enumerate(arguments)) {
    auto name = dyn_cast_if_present<FlatSymbolRefAttr>(argument.constant);
    bool serves =
        name ? graph.lookup(site.callee->table, name.getAttr()) != nullptr
             : isa_and_present<IntegerAttr, FloatAttr, LLVM::ZeroAttr>(
                   argument.constant);
    argument = {serves && replaceable[position] ? argument.constant : nullptr};
  }
  return arguments;
}

/// Adds the variants of `callee` that are worth their size.
static void findVariants(CallGraph &graph, Function &callee,
                         ArrayRef<std::pair<Function *, CallSite *>> calls,
                         std::vector<Variant> &worthwhile) {
  llvm::BitVector replaceable = findReplaceableArguments(callee);
  Builder builder(callee.op->getContext());
  llvm::MapVector<Attribute, Variant> byConstants;
  for (auto [caller, site] : calls) {
    if (!llvm::equal(site->call.getArgOperands().getTypes(),
                     callee.body->getArgumentTypes()))
      continue;
    SmallVector<KnownArgument> arguments =
        findConstants(graph, *site, replaceable);
    if (llvm::none_of(arguments,
                      [](KnownArgument known) { return known.constant; }))
      continue;
    auto key =
        llvm::map_to_vector(arguments, [&](KnownArgument known) -> Attribute {
          return known.constant ? known.constant : builder.getUnitAttr();
        });
    Variant &variant = byConstants[builder.getArrayAttr(key)];
    variant.callee = &callee;
    variant.arguments = std::move(arguments);
    variant.calls.emplace_back(caller, site);
    variant.weight += site->nesting.loops || callee.cutsCycle ? kLoopFactor : 1;
  }

  auto variants = byConstants.takeVector();
  llvm::stable_sort(variants, [](const auto &a, const auto &b) {
    return a.second.weight > b.second.weight;
  });
  variants.truncate(std::min(variants.size(), kMaxVariants));
  for (Variant &variant : llvm::make_second_range(variants)) {
    Forecast forecast = lookAhead(*callee.body, variant.arguments, std::nullopt)
                            .value_or(Forecast());
    uint64_t work =
        (forecast.savedWork + forecast.resolvedCalls * kResolvedCallWork) *
        std::min(variant.weight, kMaxCallWeight);
    variant.merit =
        static_cast<double>(work) / static_cast<double>(forecast.cost + 1);
    if (variant.merit >= 1)
      worthwhile.push_back(std::move(variant));
  }
}

static Operation *createCopy(const Variant &variant) {
  Operation *copy = variant.callee->op->clone();
  SymbolTable::setSymbolName(
      copy, (variant.callee->name.getValue() + ".specialized").str());
  SymbolTable::setSymbolVisibility(copy, SymbolTable::Visibility::Private);
  copy->removeAttr(LLVM::LLVMDialect::getEmitCWrapperAttrName());
  auto internal =
      LLVM::LinkageAttr::get(copy->getContext(), LLVM::Linkage::Internal);
  if (auto function = dyn_cast<LLVM::LLVMFuncOp>(copy)) {
    function.setLinkageAttr(internal);
    function.setVisibility_(LLVM::Visibility::Default);
    function.removeComdatAttr();
  } else if (copy->hasAttr("llvm.linkage")) {
    copy->setAttr("llvm.linkage", internal);
  }
  renewSubprogram(copy);
  return copy;
}

static Function &createVariant(CallGraph &graph, const Variant &variant) {
  Function &copy = graph.addVariant(*variant.callee, createCopy(variant));
  OpBuilder builder(*copy.body);
  for (auto [argument, known, operand] :
       llvm::zip_equal(copy.body->getArguments(), variant.arguments,
                       variant.calls.front().second->call.getArgOperands()))
    if (known.constant)
      argument.replaceAllUsesWith(
          builder.clone(*operand.getDefiningOp())->getResult(0));
  // Its own calls pass the constants on.
  for (CallSite &site : copy.summary.calls)
    if (site.callee == variant.callee)
      graph.redirect(copy, site, copy);
  graph.refresh(copy);
  return copy;
}

SmallVector<Function *> specializeCalls(CallGraph &graph,
                                        const InlinerInterface &hooks,
                                        const Planner &planner,
                                        Report &report) {
  std::vector<Variant> variants;
  for (auto &[callee, calls] : groupCalls(graph, planner))
    findVariants(graph, *callee, calls, variants);
  llvm::stable_sort(variants, [](const Variant &a, const Variant &b) {
    return a.merit > b.merit;
  });

  SmallVector<Function *> copies;
  llvm::SetVector<Function *> callers;
  for (const Variant &variant : variants) {
    Function &callee = *variant.callee;
    // The copy gains a constant for each argument at most.
    int64_t ops = callee.summary.ops + 1 + callee.body->getNumArguments();
    if (ops > planner.getBudget().getSpare() ||
        !mayCopy(hooks, variant.calls.front().second->call, callee))
      continue;
    Function &copy = *copies.emplace_back(&createVariant(graph, variant));
    for (auto [caller, site] : variant.calls) {
      report.noteSpecialized(*site, copy);
      graph.redirect(*caller, *site, copy);
      callers.insert(caller);
    }
  }
  for (Function *caller : callers)
    graph.refresh(*caller);
  return copies;
}

} // namespace mlir::braid::inlining
