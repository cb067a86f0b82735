// `--braid-bufferize`, and what its flags mean as options.

#include "braid/transforms/bufferize/Bufferize.h"

#include "braid/transforms/bufferize/Passes.h"
#include "braid/transforms/bufferize/ir/Ops.h"
#include "braid/transforms/bufferize/prepare/Prepare.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "llvm/ADT/StringSwitch.h"

namespace mlir::braid {
#define GEN_PASS_DEF_BUFFERIZEPASS
#define GEN_PASS_DEF_WRITABLEARGUMENTSPASS
#include "braid/transforms/bufferize/Passes.h.inc"
} // namespace mlir::braid

using namespace mlir;
using namespace mlir::braid;
using bufferization::LayoutMapOption;

namespace {
struct BufferizePass : braid::impl::BufferizePassBase<BufferizePass> {
  using Base::Base;

  void getDependentDialects(DialectRegistry &registry) const override {
    Base::getDependentDialects(registry);
    if (addDialects)
      addDialects(registry);
  }

  void runOnOperation() override {
    Operation *root = getOperation();
    FailureOr<BufferizeOptions> options =
        given ? *given : readFlags(root->getLoc());
    if (failed(options) || failed(runBufferize(root, *options)))
      signalPassFailure();
  }

  bool takesWritableArguments() const {
    return given
               ? given->writableArguments && given->bufferizeFunctionBoundaries
               : writableArguments && bufferizeFunctionBoundaries;
  }

  std::optional<BufferizeOptions> given;
  std::function<void(DialectRegistry &)> addDialects;

private:
  FailureOr<BufferizeOptions> readFlags(Location loc) const;
  LogicalResult readTypeFlags(Location loc, BufferizeOptions &options) const;
};

struct WritableArgumentsPass
    : braid::impl::WritableArgumentsPassBase<WritableArgumentsPass> {
  void runOnOperation() override {
    getOperation()->walk(bufferize::markWritableArguments);
  }
};
} // namespace

static std::optional<LayoutMapOption> parseLayout(StringRef name) {
  return llvm::StringSwitch<std::optional<LayoutMapOption>>(name)
      .Case("identity-layout-map", LayoutMapOption::IdentityLayoutMap)
      .Case("fully-dynamic-layout-map", LayoutMapOption::FullyDynamicLayoutMap)
      .Case("infer-layout-map", LayoutMapOption::InferLayoutMap)
      .Default(std::nullopt);
}

LogicalResult BufferizePass::readTypeFlags(Location loc,
                                           BufferizeOptions &options) const {
  std::optional<LayoutMapOption> boundary =
      parseLayout(functionBoundaryTypeConversion);
  if (!boundary)
    return emitError(loc, "function-boundary-type-conversion must be "
                          "identity-layout-map, fully-dynamic-layout-map or "
                          "infer-layout-map, but is '")
           << functionBoundaryTypeConversion.getValue() << "'";
  options.setFunctionBoundaryTypeConversion(*boundary);

  std::optional<LayoutMapOption> unknown = parseLayout(unknownTypeConversion);
  if (!unknown || unknown == LayoutMapOption::InferLayoutMap)
    return emitError(loc, "unknown-type-conversion must be identity-layout-map "
                          "or fully-dynamic-layout-map, but is '")
           << unknownTypeConversion.getValue() << "'";
  if (unknown == LayoutMapOption::IdentityLayoutMap)
    options.unknownTypeConverterFn = [](TensorType type, Attribute space,
                                        const auto &) {
      return bufferization::getMemRefTypeWithStaticIdentityLayout(type, space);
    };

  if (mustInferMemorySpace && useEncodingForMemorySpace)
    return emitError(loc, "must-infer-memory-space and "
                          "use-encoding-for-memory-space exclude each other");
  if (mustInferMemorySpace)
    options.defaultMemorySpaceFn = [](TensorType) { return std::nullopt; };
  if (useEncodingForMemorySpace)
    options.defaultMemorySpaceFn = [](TensorType type) {
      auto ranked = dyn_cast<RankedTensorType>(type);
      return ranked ? ranked.getEncoding() : Attribute();
    };
  return success();
}

FailureOr<BufferizeOptions> BufferizePass::readFlags(Location loc) const {
  if (dumpAliasSets)
    return emitError(loc, "dump-alias-sets is not supported; "
                          "--braid-bufferize-prepare followed by "
                          "--braid-bufferize-in-place=print-plan says where "
                          "each tensor lies");
  if (analysisFuzzerSeed)
    return emitError(loc, "analysis-fuzzer-seed is not supported, as the "
                          "analysis has only one order; leave it out");
  if (!llvm::is_contained(
          {"bottom-up", "top-down", "bottom-up-from-terminators"},
          StringRef(analysisHeuristic)))
    return emitError(loc, "analysis-heuristic must be bottom-up, top-down or "
                          "bottom-up-from-terminators, but is '")
           << analysisHeuristic.getValue() << "'";

  BufferizeOptions options;
  if (failed(readTypeFlags(loc, options)))
    return failure();
  for (StringRef dialect : llvm::split(dialectFilter, ','))
    if (StringRef name = dialect.trim(" {}"); !name.empty())
      options.opFilter.allowDialect(name);
  options.remarks = remarks;
  options.strictLoops = strictLoops;
  options.frees = frees;
  options.writableArguments = writableArguments;
  options.resultsMayAlias = resultsMayAlias;
  options.allowUnknownOps = allowUnknownOps;
  options.bufferizeFunctionBoundaries = bufferizeFunctionBoundaries;
  options.bufferAlignment = bufferAlignment;
  options.testAnalysisOnly = testAnalysisOnly;
  options.printConflicts = printConflicts;
  return options;
}

std::unique_ptr<Pass> braid::createBufferizePassWith(
    const BufferizeOptions &options,
    std::function<void(DialectRegistry &)> addDialects) {
  auto pass = std::make_unique<BufferizePass>();
  pass->given = options;
  pass->addDialects = std::move(addDialects);
  return pass;
}

bool braid::takesWritableArguments(const Pass &pass) {
  return cast<BufferizePass>(pass).takesWritableArguments();
}
