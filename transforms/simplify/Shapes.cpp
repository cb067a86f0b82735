#include "braid/transforms/simplify/Shapes.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/Interfaces/ViewLikeInterface.h"

namespace mlir::braid::simplify {

/// Fills in the dynamic sizes of `shape` that `type` has as static ones.
static void refine(Shape &shape, Type type) {
  auto shaped = cast<ShapedType>(type);
  if (!shaped.hasRank())
    return;
  for (auto [size, other] : llvm::zip_equal(shape, shaped.getShape()))
    if (ShapedType::isDynamic(size))
      size = other;
}

Shape getKnownShape(Value value) {
  Shape shape(cast<ShapedType>(value.getType()).getShape());
  Operation *producer = value.getDefiningOp();
  if (isa_and_present<tensor::CastOp, memref::CastOp>(producer))
    refine(shape, producer->getOperand(0).getType());
  return shape;
}

bool fitsLoops(Operation *op, Operation *cast) {
  auto structured = dyn_cast<linalg::LinalgOp>(op);
  if (!structured)
    return true;
  Shape loops(structured.getNumLoops(), ShapedType::kDynamic);
  SmallVector<std::pair<AffineMap, int64_t>> windows;
  for (auto [operand, map] : llvm::zip_equal(
           op->getOpOperands(), structured.getIndexingMapsArray())) {
    if (map.getNumResults() == 0)
      continue;
    Shape shape = getKnownShape(operand.get());
    if (cast && structured.isDpsInit(&operand) &&
        structured.getTiedOpResult(&operand) == cast->getOperand(0))
      refine(shape, cast->getResult(0).getType());
    for (auto [dim, size] : llvm::enumerate(shape)) {
      if (ShapedType::isDynamic(size))
        continue;
      auto loop = dyn_cast<AffineDimExpr>(map.getResult(dim));
      if (!loop) {
        windows.emplace_back(map.getSliceMap(dim, 1), size);
        continue;
      }
      int64_t known = std::exchange(loops[loop.getPosition()], size);
      if (ShapedType::isStatic(known) && known != size)
        return false;
    }
  }
  if (ShapedType::isDynamicShape(loops))
    return true;
  // Like the verifier, try an index such as `i + j` at both ends of the loops.
  Shape first(loops.size(), 0);
  Shape last = llvm::map_to_vector<4>(loops, [](int64_t n) { return n - 1; });
  return llvm::all_of(windows, [&](std::pair<AffineMap, int64_t> window) {
    auto [low, high] = std::minmax(
        {window.first.compose(first)[0], window.first.compose(last)[0]});
    return low >= 0 && high < window.second;
  });
}

bool dropsAllUnitSizesOrNone(Operation *slice) {
  bool inserts =
      isa<tensor::InsertSliceOp, tensor::ParallelInsertSliceOp>(slice);
  Shape kept =
      getKnownShape(inserts ? slice->getOperand(0) : slice->getResult(0));
  SmallVector<OpFoldResult, 4> sizes =
      cast<OffsetSizeAndStrideOpInterface>(slice).getMixedSizes();
  auto numDropped = static_cast<ptrdiff_t>(sizes.size() - kept.size());
  return numDropped == 0 || (!llvm::is_contained(kept, 1) &&
                             llvm::count_if(sizes, isOneInteger) == numDropped);
}

bool hasNoZeroSize(Operation *reshape) {
  auto hasZero = [](Value value) {
    return llvm::is_contained(cast<ShapedType>(value.getType()).getShape(), 0);
  };
  return !hasZero(reshape->getOperand(0)) && !hasZero(reshape->getResult(0));
}

} // namespace mlir::braid::simplify
