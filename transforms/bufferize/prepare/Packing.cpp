#include "Packing.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"

using namespace mlir;
using namespace mlir::braid;

using ElementBuilder = function_ref<Value(OpBuilder &, SmallVector<Value>)>;

/// Replaces `op` by one that writes each element of `dest`, given its indices.
static void replaceByGeneric(Operation *op, Value dest,
                             ElementBuilder element) {
  OpBuilder builder(op);
  int64_t rank = cast<RankedTensorType>(dest.getType()).getRank();
  auto buildBody = [&](OpBuilder &body, Location loc, ValueRange) {
    SmallVector<Value> indices;
    for (int64_t dim : llvm::seq(rank))
      indices.push_back(linalg::IndexOp::create(body, loc, dim));
    linalg::YieldOp::create(body, loc, element(body, std::move(indices)));
  };
  auto generic = linalg::GenericOp::create(
      builder, op->getLoc(), dest.getType(), ValueRange(), dest,
      builder.getMultiDimIdentityMap(rank),
      SmallVector<utils::IteratorType>(rank, utils::IteratorType::parallel),
      buildBody);
  generic->setDiscardableAttrs(op->getDiscardableAttrDictionary());
  op->replaceAllUsesWith(generic);
  op->erase();
}

template <typename OpTy>
static SmallVector<Value> getTileSizes(OpTy op) {
  OpBuilder builder(op);
  return getValueOrCreateConstantIndexOp(builder, op.getLoc(),
                                         op.getMixedTiles());
}

void bufferize::turnIntoGeneric(linalg::PackOp op) {
  Location loc = op.getLoc();
  Value source = op.getSource(), padding = op.getPaddingValue();
  SmallVector<Value> tiles = getTileSizes(op), limits;
  OpBuilder before(op);
  for (int64_t dim : padding ? op.getInnerDimsPos() : ArrayRef<int64_t>())
    limits.push_back(before.createOrFold<tensor::DimOp>(loc, source, dim));

  auto element = [&](OpBuilder &builder, SmallVector<Value> packed) -> Value {
    SmallVector<Value> indices(packed.begin(), packed.end() - tiles.size());
    if (!op.getOuterDimsPerm().empty())
      applyPermutationToVector(indices,
                               invertPermutationVector(op.getOuterDimsPerm()));
    for (auto [dim, tile, inner] :
         llvm::zip_equal(op.getInnerDimsPos(), tiles,
                         ArrayRef(packed).take_back(tiles.size())))
      indices[dim] = arith::AddIOp::create(
          builder, loc, arith::MulIOp::create(builder, loc, indices[dim], tile),
          inner);
    if (limits.empty())
      return tensor::ExtractOp::create(builder, loc, source, indices);

    Value isInside;
    for (auto [dim, limit] : llvm::zip_equal(op.getInnerDimsPos(), limits)) {
      Value fits = arith::CmpIOp::create(
          builder, loc, arith::CmpIPredicate::ult, indices[dim], limit);
      isInside =
          isInside ? arith::AndIOp::create(builder, loc, isInside, fits) : fits;
    }
    auto read = [&](OpBuilder &then, Location) {
      Value value = tensor::ExtractOp::create(then, loc, source, indices);
      scf::YieldOp::create(then, loc, value);
    };
    auto pad = [&](OpBuilder &otherwise, Location) {
      scf::YieldOp::create(otherwise, loc, padding);
    };
    return scf::IfOp::create(builder, loc, isInside, read, pad).getResult(0);
  };
  replaceByGeneric(op, op.getDest(), element);
}

void bufferize::turnIntoGeneric(linalg::UnPackOp op) {
  Location loc = op.getLoc();
  SmallVector<Value> tiles = getTileSizes(op);
  auto element = [&](OpBuilder &builder, SmallVector<Value> indices) -> Value {
    SmallVector<Value> inner;
    for (auto [dim, tile] : llvm::zip_equal(op.getInnerDimsPos(), tiles)) {
      inner.push_back(arith::RemUIOp::create(builder, loc, indices[dim], tile));
      indices[dim] = arith::DivUIOp::create(builder, loc, indices[dim], tile);
    }
    if (!op.getOuterDimsPerm().empty())
      applyPermutationToVector(indices, op.getOuterDimsPerm());
    llvm::append_range(indices, inner);
    return tensor::ExtractOp::create(builder, loc, op.getSource(), indices);
  };
  replaceByGeneric(op, op.getDest(), element);
}
