#include "braid/transforms/inline/Passes.h"

#include "braid/transforms/inline/DirectCalls.h"
#include "braid/transforms/inline/Inliner.h"
#include "braid/transforms/inline/LlvmFolding.h"
#include "braid/transforms/simplify/Canonicalizer.h"
#include "braid/transforms/simplify/Materializations.h"
#include "braid/transforms/support/OutputFile.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/Extensions/InlinerExtension.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/LLVMIR/Transforms/InlinerInterfaceImpl.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Threading.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Error.h"

#include <mutex>

namespace mlir::braid {
#define GEN_PASS_DEF_BRAIDINLINEPASS
#include "braid/transforms/inline/Passes.h.inc"

using namespace inlining;
using simplify::Canonicalizer;
using simplify::findMaterializingFunctions;
using simplify::Rewrites;

namespace {
/// The pipelines that simplify functions.
struct Pipelines {
  /// Returns the pipeline for `function`, or null if it has none.
  OpPassManager *find(Operation *function);

  SmallVector<OpPassManager, 0> byOp;
  OpPassManager fallback;
};

/// What a thread borrows to simplify a function.
struct Worker {
  Pipelines pipelines;
  Canonicalizer canonicalizer;
};

class BraidInlinePass : public impl::BraidInlinePassBase<BraidInlinePass> {
public:
  using Base::Base;
  BraidInlinePass(BraidInlinePassOptions options, InlinePolicy policy)
      : Base(std::move(options)), policy(std::move(policy)) {}

  void getDependentDialects(DialectRegistry &registry) const override;
  LogicalResult initialize(MLIRContext *context) override;
  void runOnOperation() override;

private:
  bool hasDefaultPipeline() const {
    return defaultPipeline.getValue() == "canonicalize";
  }
  LogicalResult parseDefaultPipeline(OpPassManager &passes,
                                     raw_ostream &errors) const;
  LogicalResult simplify(ArrayRef<Function *> functions,
                         SmallVectorImpl<std::unique_ptr<Worker>> &idle);
  LogicalResult writeCallGraph(Report &report);

  InlinePolicy policy;
  /// Never run, only copied.
  Pipelines pipelines;
  std::shared_ptr<const Rewrites> canonicalizations;
};
} // namespace

OpPassManager *Pipelines::find(Operation *function) {
  if (!function->hasTrait<OpTrait::IsIsolatedFromAbove>())
    return nullptr;
  StringRef name = function->getName().getStringRef();
  for (OpPassManager &passes : byOp)
    if (!passes.empty() && passes.getOpAnchorName() == name)
      return &passes;
  bool applies = llvm::all_of(fallback.getPasses(), [&](Pass &pass) {
    return pass.getOpName().value_or(name) == name;
  });
  return applies && !fallback.empty() ? &fallback : nullptr;
}

LogicalResult BraidInlinePass::parseDefaultPipeline(OpPassManager &passes,
                                                    raw_ostream &errors) const {
  // The default runs as `canonicalizations`, without a pass manager.
  if (hasDefaultPipeline())
    return success();
  return parsePassPipeline(defaultPipeline.getValue(), passes, errors);
}

void BraidInlinePass::getDependentDialects(DialectRegistry &registry) const {
  Base::getDependentDialects(registry);
  OpPassManager fallback;
  if (succeeded(parseDefaultPipeline(fallback, llvm::nulls())))
    fallback.getDependentDialects(registry);
  for (const OpPassManager &passes : opPipelines)
    passes.getDependentDialects(registry);
}

LogicalResult BraidInlinePass::initialize(MLIRContext *context) {
  pipelines.byOp.assign(opPipelines.begin(), opPipelines.end());
  pipelines.fallback.clear();
  RewritePatternSet own(context);
  populateDirectCallPatterns(own);
  populateLlvmFoldingPatterns(own);
  canonicalizations = std::make_shared<Rewrites>(std::move(own));
  std::string message;
  llvm::raw_string_ostream errors(message);
  if (failed(parseDefaultPipeline(pipelines.fallback, errors)))
    return emitError(UnknownLoc::get(context))
           << "invalid default-pipeline for braid-inline: "
           << StringRef(message).trim();
  return success();
}

/// The canonicalizer would erase a dead block even if its address is taken.
static bool mayCanonicalize(const Function &function) {
  return !function.materializes && !function.summary.hasLabels &&
         function.op->hasTrait<OpTrait::IsIsolatedFromAbove>();
}

/// Code that is already in the LLVM dialect has all of LLVM's passes ahead of
/// it, and needs only to show its cost.
static void canonicalize(Canonicalizer &canonicalizer, Operation *function) {
  auto lowered = dyn_cast<LLVM::LLVMFuncOp>(function);
  if (lowered && llvm::all_of(lowered.getOps(), [&](Operation &op) {
        return op.getDialect() == function->getDialect();
      }))
    canonicalizer.propagateConstants(function);
  else
    canonicalizer.run(function);
}

/// Each thread borrows a worker from `idle`, which grows on demand.
LogicalResult
BraidInlinePass::simplify(ArrayRef<Function *> functions,
                          SmallVectorImpl<std::unique_ptr<Worker>> &idle) {
  // The threads must find their managers made, and empty of stale analyses.
  if (!hasDefaultPipeline() || !opPipelines.empty())
    for (Function *function : functions)
      getAnalysisManager().nest(function->op).invalidate({});

  std::mutex idleMutex;
  auto borrow = [&] {
    std::scoped_lock lock(idleMutex);
    if (!idle.empty())
      return idle.pop_back_val();
    return std::make_unique<Worker>(
        Worker{pipelines, Canonicalizer(*canonicalizations)});
  };
  return failableParallelForEach(
      &getContext(), functions, [&](Function *function) {
        std::unique_ptr<Worker> mine = borrow();
        OpPassManager *passes = mine->pipelines.find(function->op);
        LogicalResult result = success();
        if (passes)
          result = runPipeline(*passes, function->op);
        else if (hasDefaultPipeline() && mayCanonicalize(*function))
          canonicalize(mine->canonicalizer, function->op);
        std::scoped_lock lock(idleMutex);
        idle.push_back(std::move(mine));
        return result;
      });
}

LogicalResult BraidInlinePass::writeCallGraph(Report &report) {
  std::string graph;
  llvm::raw_string_ostream os(graph);
  report.printGraph(os);
  if (llvm::Error error = writeOutputFile(callGraphFile, graph))
    return emitError(getOperation()->getLoc())
           << "cannot write the call graph: " << toString(std::move(error));
  return success();
}

/// Returns whether `--mlir-pass-statistics` was given. The pass prints its own:
/// `Pass::Statistic` does nothing in a release build of MLIR, and has another
/// layout in code that is built with assertions against one.
static bool hasStatisticsFlag() {
  llvm::cl::Option *flag =
      llvm::cl::getRegisteredOptions().lookup("mlir-pass-statistics");
  return flag && *static_cast<llvm::cl::opt<bool> *>(flag);
}

void BraidInlinePass::runOnOperation() {
  Operation *root = getOperation();
  if (!root->hasTrait<OpTrait::SymbolTable>()) {
    emitError(root->getLoc())
        << "braid-inline needs a symbol table, such as a module, but was run "
           "on '"
        << root->getName() << "'";
    return signalPassFailure();
  }

  auto chosen = llvm::StringSwitch<std::optional<Goal>>(goal)
                    .Case("speed", Goal::Speed)
                    .Case("size", Goal::Size)
                    .Case("all", Goal::All)
                    .Default(std::nullopt);
  if (!chosen) {
    emitError(root->getLoc()) << "goal must be speed, size or all, but is '"
                              << goal.getValue() << "'";
    return signalPassFailure();
  }

  DenseSet<Operation *> materializing = findMaterializingFunctions(root);
  CallGraph graph(root);
  for (Function &function : graph.getFunctions())
    function.materializes = materializing.contains(function.op);
  Report report(graph, {remarks, !callGraphFile.empty()});
  Limits limits = {inliningThreshold, maxIterations, maxCost, maxGrowth,
                   maxDepth,          *chosen,       maxOps,  specialize};
  SmallVector<std::unique_ptr<Worker>> idle;
  auto simplifyFn = [&](ArrayRef<Function *> functions) {
    return simplify(functions, idle);
  };
  Simplifier simplifier = {simplifyFn,
                           hasDefaultPipeline() && opPipelines.empty()};
  if (failed(inlineCalls(graph, limits, policy, simplifier, report)) ||
      (!callGraphFile.empty() && failed(writeCallGraph(report))))
    return signalPassFailure();

  if (printStatistics || hasStatisticsFlag()) {
    // In one write, as other modules may be reporting too.
    llvm::buffer_ostream buffer(llvm::errs());
    report.printStatistics(buffer);
  }
}

std::unique_ptr<Pass> createBraidInlinePass(BraidInlinePassOptions options,
                                            InlinePolicy policy) {
  return std::make_unique<BraidInlinePass>(std::move(options),
                                           std::move(policy));
}

void registerInlinerExtensions(DialectRegistry &registry) {
  func::registerInlinerExtension(registry);
  LLVM::registerInlinerInterface(registry);
}

} // namespace mlir::braid
