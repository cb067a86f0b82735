#include "SubViews.h"

#include "mlir/Dialect/Arith/IR/Arith.h"

using namespace mlir;
using namespace mlir::braid;

/// An empty slice may start at the end, and one that never runs may pass it. A
/// subview may do so only if its type does not show it.
static void hideOffsets(memref::SubViewOp &op) {
  SmallVector<OpFoldResult> offsets = op.getMixedOffsets();
  OpBuilder builder(op);
  bool isHidden = false;
  for (auto [offset, known, count, stride, size] :
       llvm::zip_equal(offsets, op.getStaticOffsets(), op.getStaticSizes(),
                       op.getStaticStrides(), op.getSourceType().getShape())) {
    if (ShapedType::isDynamic(known) || ShapedType::isDynamic(size))
      continue;
    int64_t reach = count > 0 && stride > 0 ? (count - 1) * stride : 0;
    if (known + reach < size)
      continue;
    offset = arith::ConstantOp::create(builder, op.getLoc(),
                                       builder.getIndexAttr(known))
                 .getResult();
    isHidden = true;
  }
  if (!isHidden)
    return;
  MemRefType type = memref::SubViewOp::inferRankReducedResultType(
      op.getType().getShape(), op.getSourceType(), offsets, op.getMixedSizes(),
      op.getMixedStrides());
  auto hidden = memref::SubViewOp::create(
      builder, op.getLoc(), type, op.getSource(), offsets, op.getMixedSizes(),
      op.getMixedStrides());
  op->replaceAllUsesWith(hidden);
  std::exchange(op, hidden).erase();
}

/// Upstream tells by the strides which unit dimensions a subview drops.
static bool isAmbiguous(memref::SubViewOp op) {
  if (op.getType().getRank() == op.getSourceType().getRank() ||
      !llvm::is_contained(op.getType().getShape(), 1))
    return false;
  SmallVector<int64_t> strides = memref::SubViewOp::inferResultType(
                                     op.getSourceType(), op.getMixedOffsets(),
                                     op.getMixedSizes(), op.getMixedStrides())
                                     .getStridesAndOffset()
                                     .first;
  SmallVector<int64_t> sourceStrides =
      op.getSourceType().getStridesAndOffset().first;
  return llvm::any_of(llvm::seq(strides.size()), [&](size_t dim) {
    return op.getStaticSizes()[dim] == 1 &&
           (llvm::count(strides, strides[dim]) > 1 ||
            strides[dim] != sourceStrides[dim] ||
            ShapedType::isDynamic(strides[dim]));
  });
}

void bufferize::repairSubView(memref::SubViewOp op) {
  hideOffsets(op);
  if (!isAmbiguous(op))
    return;
  // All unit dimensions go, and those that were to stay come back.
  ArrayRef<int64_t> shape = op.getType().getShape();
  SmallVector<int64_t> reduced;
  SmallVector<ReassociationIndices> groups(1);
  for (auto [dim, size] : llvm::enumerate(shape)) {
    if (size != 1 && !reduced.empty())
      groups.emplace_back();
    if (size != 1)
      reduced.push_back(size);
    groups.back().push_back(dim);
  }
  groups.resize(reduced.size());

  OpBuilder builder(op);
  SmallVector<OpFoldResult> sizes;
  auto dynamicSizes = op.getSizes().begin();
  for (int64_t size : shape)
    sizes.push_back(ShapedType::isDynamic(size) ? OpFoldResult(*dynamicSizes++)
                                                : builder.getIndexAttr(size));
  MemRefType type = memref::SubViewOp::inferRankReducedResultType(
      reduced, op.getSourceType(), op.getMixedOffsets(), op.getMixedSizes(),
      op.getMixedStrides());
  Value view = memref::SubViewOp::create(
      builder, op.getLoc(), type, op.getSource(), op.getMixedOffsets(),
      op.getMixedSizes(), op.getMixedStrides());
  op->replaceAllUsesWith(memref::ExpandShapeOp::create(
      builder, op.getLoc(), shape, view, groups, sizes));
  op.erase();
}
