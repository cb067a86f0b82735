#include "braid/transforms/bufferize/analysis/MemRefs.h"

#include "braid/transforms/bufferize/ir/Buffers.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::braid::bufferize;

bool bufferize::isMemRefSource(Operation *op) {
  if (!isa<bufferization::CloneOp, memref::AllocOp, memref::ReallocOp>(op))
    return isa<bufferization::ToBufferOp>(op);
  // Other memory spaces, such as a workgroup's, are not on the heap.
  auto type = dyn_cast<MemRefType>(op->getResult(0).getType());
  return type && type.isStrided() &&
         (!type.getMemorySpace() || isa<IntegerAttr>(type.getMemorySpace())) &&
         !op->hasAttr(bufferization::BufferizationDialect::kManualDeallocation);
}

bool bufferize::visitUsesOfViews(Value root,
                                 function_ref<bool(OpOperand &)> visit) {
  SetVector<Value> views;
  views.insert(root);
  for (size_t i = 0; i < views.size(); ++i) {
    for (OpOperand &use : views[i].getUses()) {
      if (!visit(use))
        return false;
      views.insert_range(
          llvm::make_filter_range(use.getOwner()->getResults(), holdsBuffer));
    }
  }
  return true;
}

bool bufferize::isHandedOn(OpOperand &use) {
  Operation *user = use.getOwner();
  return user->hasTrait<OpTrait::IsTerminator>() ||
         isa<RegionBranchOpInterface, TaskOpInterface>(user);
}

Value bufferize::getViewRoot(Value value) {
  while (Operation *op = value.getDefiningOp()) {
    if (auto view = dyn_cast<ViewLikeOpInterface>(op))
      value = view.getViewSource();
    else if (isa<tensor::CastOp, tensor::ExpandShapeOp, tensor::ExtractSliceOp>(
                 op))
      value = op->getOperand(0);
    else
      break;
  }
  return value;
}

Operation *bufferize::findLastReader(bufferization::ToBufferOp op) {
  Operation *last = op;
  auto task = op->getParentOfType<TaskOpInterface>();
  bool staysInBlock = visitUsesOfViews(op, [&](OpOperand &use) {
    Operation *user = op->getBlock()->findAncestorOpInBlock(*use.getOwner());
    if (user && last->isBeforeInBlock(user))
      last = user;
    return user && !isHandedOn(use) &&
           llvm::none_of(use.getOwner()->getResults(), holdsTensor) &&
           use.getOwner()->getParentOfType<TaskOpInterface>() == task;
  });
  return staysInBlock ? last : nullptr;
}
