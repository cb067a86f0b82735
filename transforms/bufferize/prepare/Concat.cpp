#include "Concat.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"

using namespace mlir;

/// Whether the verifier takes a static `offset` in a dimension of `limit`.
static bool fitsStatically(OpFoldResult offset, OpFoldResult size,
                           int64_t limit) {
  std::optional<int64_t> start = getConstantIntValue(offset);
  return !start || ShapedType::isDynamic(limit) ||
         *start + std::max<int64_t>(getConstantIntValue(size).value_or(1), 1) <=
             limit;
}

void braid::bufferize::turnIntoInsertions(tensor::ConcatOp concat) {
  OpBuilder builder(concat);
  Location loc = concat.getLoc();
  RankedTensorType type = concat.getType();
  uint64_t dim = concat.getDim();
  auto getValue = [&](OpFoldResult number) {
    return getValueOrCreateConstantIndexOp(builder, loc, number);
  };

  SmallVector<SmallVector<OpFoldResult>> shapes;
  SmallVector<OpFoldResult> starts{builder.getIndexAttr(0)};
  AffineExpr sum =
      builder.getAffineSymbolExpr(0) + builder.getAffineSymbolExpr(1);
  for (Value input : concat.getInputs()) {
    shapes.push_back(tensor::getMixedSizes(builder, loc, input));
    starts.push_back(affine::makeComposedFoldedAffineApply(
        builder, loc, sum, {starts.back(), shapes.back()[dim]}));
  }
  SmallVector<Value> sizes;
  for (auto [index, size] : llvm::enumerate(type.getShape()))
    if (ShapedType::isDynamic(size))
      sizes.push_back(
          getValue(index == dim ? starts.back() : shapes[0][index]));

  Value whole = tensor::EmptyOp::create(builder, loc, type, sizes);
  SmallVector<OpFoldResult> strides(type.getRank(), builder.getIndexAttr(1));
  for (auto [input, shape, start] :
       llvm::zip(concat.getInputs(), shapes, starts)) {
    SmallVector<OpFoldResult> offsets(type.getRank(), starts[0]);
    offsets[dim] = start;
    for (auto [offset, size, limit] :
         llvm::zip_equal(offsets, shape, type.getShape()))
      if (!fitsStatically(offset, size, limit))
        offset = getValue(offset);
    whole = tensor::InsertSliceOp::create(builder, loc, input, whole, offsets,
                                          shape, strides);
  }
  concat.replaceAllUsesWith(whole);
  concat.erase();
}
