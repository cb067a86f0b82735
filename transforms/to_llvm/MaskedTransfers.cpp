// A transfer's mask has the dimensions in the order of the memref. Upstream
// loses track of that when the map skips a dimension.

#include "braid/transforms/to_llvm/Steps.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;
using namespace mlir::vector;

namespace {
/// A transfer of the same elements whose map is a minor identity.
struct PlainTransfer {
  VectorType type;
  Value mask;
  SmallVector<bool> inBounds;
  /// The vector of the original transfer, in the order of the memref. What it
  /// broadcasts comes first, and `order` tells where each dimension came from.
  VectorType sortedType;
  SmallVector<int64_t> order;
};
} // namespace

static FailureOr<PlainTransfer> makePlain(VectorTransferOpInterface op,
                                          OpBuilder &builder) {
  AffineMap map = op.getPermutationMap();
  VectorType type = op.getVectorType();
  if (!op.getMask() || map.isMinorIdentity() || map.isConstant() ||
      type.getRank() != map.getNumResults() || type.isScalable())
    return failure();

  PlainTransfer plain;
  for (int64_t dim : llvm::seq(type.getRank()))
    if (op.isBroadcastDim(dim))
      plain.order.push_back(dim);
  SmallVector<int64_t> shape;
  for (unsigned dim : llvm::seq(map.getNumDims())) {
    std::optional<unsigned> position =
        map.getResultPosition(builder.getAffineDimExpr(dim));
    if (!position && shape.empty())
      continue;
    shape.push_back(position ? type.getDimSize(*position) : 1);
    plain.inBounds.push_back(!position || op.isDimInBounds(*position));
    if (position)
      plain.order.push_back(*position);
  }
  plain.type = VectorType::get(shape, type.getElementType());
  plain.sortedType = VectorType::get(
      applyPermutation(type.getShape(), plain.order), type.getElementType());
  plain.mask =
      ShapeCastOp::create(builder, op.getLoc(),
                          plain.type.clone(builder.getI1Type()), op.getMask());
  return plain;
}

static LogicalResult simplifyRead(TransferReadOp op,
                                  PatternRewriter &rewriter) {
  FailureOr<PlainTransfer> plain = makePlain(op, rewriter);
  if (failed(plain))
    return failure();
  Location loc = op.getLoc();
  Value vector = TransferReadOp::create(
      rewriter, loc, plain->type, op.getBase(), op.getIndices(),
      getTransferMinorIdentityMap(op.getShapedType(), plain->type),
      op.getPadding(), plain->mask, rewriter.getBoolArrayAttr(plain->inBounds));
  vector = ShapeCastOp::create(
      rewriter, loc, op.getMask().getType().clone(plain->type.getElementType()),
      vector);
  vector = BroadcastOp::create(rewriter, loc, plain->sortedType, vector);
  rewriter.replaceOpWithNewOp<TransposeOp>(
      op, vector, invertPermutationVector(plain->order));
  return success();
}

static LogicalResult simplifyWrite(TransferWriteOp op,
                                   PatternRewriter &rewriter) {
  FailureOr<PlainTransfer> plain = makePlain(op, rewriter);
  if (failed(plain))
    return failure();
  Location loc = op.getLoc();
  Value vector = ShapeCastOp::create(
      rewriter, loc, plain->type,
      TransposeOp::create(rewriter, loc, op.getValueToStore(), plain->order));
  rewriter.replaceOpWithNewOp<TransferWriteOp>(
      op, vector, op.getBase(), op.getIndices(),
      AffineMapAttr::get(
          getTransferMinorIdentityMap(op.getShapedType(), plain->type)),
      plain->mask, rewriter.getBoolArrayAttr(plain->inBounds));
  return success();
}

void braid::populateMaskedTransferPatterns(RewritePatternSet &patterns) {
  patterns.add(simplifyRead, PatternBenefit(2));
  patterns.add(simplifyWrite, PatternBenefit(2));
}
