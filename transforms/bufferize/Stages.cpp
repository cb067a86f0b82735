#include "Stages.h"

#include "braid/transforms/bufferize/ir/Ops.h"
#include "mlir/IR/Verifier.h"

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::braid::bufferize;

StringRef bufferize::getName(Stage stage) {
  constexpr StringLiteral names[] = {"prepare", "in-place", "to-memref",
                                     "storage", "finalize"};
  return names[static_cast<unsigned>(stage)];
}

static bool isAllowedAfter(Stage stage, Operation *op) {
  if (stage >= Stage::ToMemRef &&
      (llvm::any_of(op->getOperands(), holdsTensor) ||
       llvm::any_of(op->getResults(), holdsTensor)))
    return false;
  if (isa<AllocOp, MemCopyOp>(op))
    return stage == Stage::ToMemRef || stage == Stage::Storage;
  if (isa<FreeOp>(op))
    return stage == Stage::Storage;
  if (isHidden(op))
    return false;
  if (isa<DestinationOp>(op))
    return stage == Stage::InPlace;
  if (isa<GiveOp>(op))
    return stage < Stage::Storage;
  return stage < Stage::Finalize ||
         !isa_and_present<InternalDialect>(op->getDialect());
}

LogicalResult bufferize::verifyAfter(Stage stage, Operation *root) {
  auto visit = [&](Operation *op) -> WalkResult {
    if (isAllowedAfter(stage, op))
      return WalkResult::advance();
    return op->emitOpError("cannot be in the output of --braid-bufferize-")
           << getName(stage);
  };
  return failure(root->walk(visit).wasInterrupted());
}

bool bufferize::hasPassed([[maybe_unused]] Stage stage,
                          [[maybe_unused]] Operation *root,
                          LogicalResult result) {
  assert((failed(result) ||
          (succeeded(verify(root)) && succeeded(verifyAfter(stage, root)))) &&
         "the stage left invalid IR");
  return succeeded(result);
}
