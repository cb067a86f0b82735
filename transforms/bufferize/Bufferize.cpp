#include "braid/transforms/bufferize/Passes.h"

#include "InPlace.h"
#include "Prepare.h"
#include "Rewrite.h"
#include "StoragePlan.h"
#include "braid/transforms/support/Loops.h"
#include "braid/transforms/support/Walk.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

namespace mlir::braid {
#define GEN_PASS_DEF_BUFFERIZEPASS
#include "braid/transforms/bufferize/Passes.h.inc"
} // namespace mlir::braid

using namespace mlir;
using namespace mlir::braid::bufferize;

namespace {
struct BufferizePass : braid::impl::BufferizePassBase<BufferizePass> {
  using Base::Base;

  void runOnOperation() override {
    if (failed(bufferize(getOperation())))
      signalPassFailure();
  }

  LogicalResult bufferize(ModuleOp module);
  LogicalResult reportLeftovers(const Function &function);
};
} // namespace

LogicalResult BufferizePass::bufferize(ModuleOp module) {
  if (failed(verifyBufferizable(module)))
    return failure();
  Functions functions(module);
  Semantics semantics(functions);
  KeptMemRefs kept(module, functions);
  auto forEachBody = [&](function_ref<LogicalResult(Function &)> stage) {
    return success(llvm::all_of(functions, [&](Function &function) {
      return !function.hasWork || succeeded(stage(function));
    }));
  };

  auto placeWrites = [&](Function &function) -> LogicalResult {
    normalizeControlFlow(function.op);
    chooseDestinations(function, semantics);
    if (failed(markHandovers(function, semantics, kept)))
      return failure();
    FailureOr<InPlacePlan> plan = planInPlace(function, semantics);
    if (succeeded(plan) && !plan->obstacles.empty()) {
      for (auto [slice, note] : plan->obstacles)
        markDefinition(slice, Marker::Copy, note);
      plan = planInPlace(function, semantics);
    }
    if (succeeded(plan))
      applyInPlacePlan(*plan);
    return plan;
  };
  if (failed(forEachBody(placeWrites)) ||
      failed(rewriteToBuffers(module, semantics)))
    return failure();

  Families families(functions);
  Conventions conventions;
  auto placeBuffers = [&](Function &function) {
    FailureOr<StoragePlan> plan =
        planStorage(function, functions, families, conventions);
    return succeeded(plan) ? applyStoragePlan(function.op, *plan) : failure();
  };
  if (failed(forEachBody(placeBuffers)))
    return failure();

  bool isClean = true;
  for (const Function &function : functions)
    isClean &= succeeded(reportLeftovers(function));
  return success(isClean);
}

/// Also removes the notes, whose job is done.
LogicalResult BufferizePass::reportLeftovers(const Function &function) {
  bool isClean = true;
  // One op of the input may have become several, for one cause.
  DenseSet<std::tuple<OperationName, Location, Attribute>> reported;
  braid::LoopFinder loops;
  braid::walkAhead(function.op, [&](Operation *op) {
    std::optional<Note> note = getNote(op);
    if (!note)
      return;
    Attribute cause = op->removeDiscardableAttr(noteName);
    bool isError = strictLoops && note->reason != growthReason;
    if (!(remarks || isError) ||
        !(function.isCalledInLoop || loops.isInLoop(op)) ||
        !reported.insert({op->getName(), op->getLoc(), cause}).second)
      return;
    isClean &= !isError;
    InFlightDiagnostic report =
        isError ? emitError(op->getLoc()) : emitRemark(op->getLoc());
    report << (isa<memref::CopyOp>(op) ? "copy" : "allocation")
           << " left in a loop: " << note->reason;
    if (note->use != op->getLoc())
      report.attachNote(Location(note->use)) << "forced by this use";
  });
  return success(isClean);
}
