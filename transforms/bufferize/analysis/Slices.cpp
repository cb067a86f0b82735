#include "braid/transforms/bufferize/analysis/Slices.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::braid::bufferize;

std::optional<Insertion> bufferize::matchInsertion(Operation *op) {
  if (!isa<tensor::InsertSliceOp, tensor::ParallelInsertSliceOp>(op))
    return std::nullopt;
  return Insertion{&op->getOpOperand(0), &op->getOpOperand(1)};
}

Block *bufferize::getInsertionBlock(Operation *insertion) {
  return (insertion->getNumResults() ? insertion : insertion->getParentOp())
      ->getBlock();
}

bool bufferize::isInverse(Operation *extraction, Operation *insertion) {
  auto extract = cast<tensor::ExtractSliceOp>(extraction);
  return extract.getType() == insertion->getOperand(0).getType() &&
         extract.isSameAs(cast<OffsetSizeAndStrideOpInterface>(insertion),
                          isEqualConstantIntOrValue);
}

bool bufferize::isReshape(Operation *op) {
  return isa_and_present<tensor::CastOp, tensor::CollapseShapeOp,
                         tensor::ExpandShapeOp, memref::CastOp,
                         memref::CollapseShapeOp, memref::ExpandShapeOp>(op);
}
