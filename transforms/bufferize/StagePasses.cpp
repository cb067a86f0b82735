// The passes that run one stage each, with the default options.

#include "braid/transforms/bufferize/Passes.h"

#include "Stages.h"
#include "braid/transforms/bufferize/analysis/Printing.h"
#include "braid/transforms/bufferize/finalize/Finalize.h"
#include "braid/transforms/bufferize/in_place/InPlace.h"
#include "braid/transforms/bufferize/ir/Ops.h"
#include "braid/transforms/bufferize/prepare/Prepare.h"
#include "braid/transforms/bufferize/storage/Storage.h"
#include "braid/transforms/bufferize/to_memref/ToMemRef.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/UB/IR/UBOps.h"

namespace mlir::braid {
#define GEN_PASS_DEF_BUFFERIZEPREPAREPASS
#define GEN_PASS_DEF_BUFFERIZEINPLACEPASS
#define GEN_PASS_DEF_BUFFERIZETOMEMREFPASS
#define GEN_PASS_DEF_BUFFERIZESTORAGEPASS
#define GEN_PASS_DEF_BUFFERIZEFINALIZEPASS
#define GEN_PASS_DEF_BUFFERIZEPRINTANALYSESPASS
#include "braid/transforms/bufferize/Passes.h.inc"
} // namespace mlir::braid

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::braid::bufferize;

/// Runs a stage after the first on a module that holds all that it needs.
static LogicalResult runAlone(Stage stage, ModuleOp module,
                              function_ref<LogicalResult(Functions &)> run,
                              const BufferizeOptions &options = {}) {
  auto previous = static_cast<Stage>(static_cast<unsigned>(stage) - 1);
  auto last = module->getAttrOfType<StringAttr>(stageName);
  if (!last || last != getName(previous))
    return emitError(module.getLoc(), "--braid-bufferize-")
           << getName(stage) << " needs the output of --braid-bufferize-"
           << getName(previous);
  if (failed(verifyAfter(previous, module)))
    return failure();

  Functions functions(FunctionGraph(module), options);
  if (!hasPassed(stage, module, run(functions)))
    return failure();
  if (stage == Stage::Finalize) {
    module->removeAttr(stageName);
    return success();
  }
  functions.store();
  module->setAttr(stageName,
                  StringAttr::get(module.getContext(), getName(stage)));
  return success();
}

namespace {
struct PreparePass : braid::impl::BufferizePreparePassBase<PreparePass> {
  void runOnOperation() override {
    ModuleOp module = getOperation();
    BufferizeOptions options;
    FailureOr<Functions> functions = prepare(module, options);
    if (!hasPassed(Stage::Prepare, module, functions))
      return signalPassFailure();
    functions->store();
    module->setAttr(
        stageName,
        StringAttr::get(&getContext(), bufferize::getName(Stage::Prepare)));
  }
};

struct InPlacePass : braid::impl::BufferizeInPlacePassBase<InPlacePass> {
  using Base::Base;

  void runOnOperation() override {
    if (failed(
            runAlone(Stage::InPlace, getOperation(), [&](Functions &functions) {
              return placeWrites(functions,
                                 printPlan ? &llvm::errs() : nullptr);
            })))
      signalPassFailure();
  }
};

struct ToMemRefPass : braid::impl::BufferizeToMemRefPassBase<ToMemRefPass> {
  void runOnOperation() override {
    if (failed(runAlone(Stage::ToMemRef, getOperation(),
                        [&](Functions &functions) {
                          return convertToMemRefs(getOperation(), functions);
                        })))
      signalPassFailure();
  }
};

struct StoragePass : braid::impl::BufferizeStoragePassBase<StoragePass> {
  using Base::Base;

  void runOnOperation() override {
    if (failed(
            runAlone(Stage::Storage, getOperation(), [&](Functions &functions) {
              return placeBuffers(functions,
                                  printPlan ? &llvm::errs() : nullptr);
            })))
      signalPassFailure();
  }
};

struct FinalizePass : braid::impl::BufferizeFinalizePassBase<FinalizePass> {
  using Base::Base;

  void runOnOperation() override {
    BufferizeOptions options;
    options.remarks = remarks;
    options.strictLoops = strictLoops;
    if (failed(runAlone(Stage::Finalize, getOperation(), finalize, options)))
      signalPassFailure();
  }
};

struct PrintAnalysesPass
    : braid::impl::BufferizePrintAnalysesPassBase<PrintAnalysesPass> {
  void runOnOperation() override {
    BufferizeOptions options;
    Functions functions(FunctionGraph(getOperation()), options);
    printAnalyses(functions, llvm::errs());
    markAllAnalysesPreserved();
  }
};
} // namespace
