#include "Sizes.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Interfaces/DataLayoutInterfaces.h"
#include "mlir/Interfaces/ValueBoundsOpInterface.h"

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::braid::plan_memory;

static constexpr uint64_t maxBytes = uint64_t(1) << 48;
/// What `malloc` gives to a buffer that asks for nothing.
static constexpr uint64_t minAlignment = 16;
/// The most values that the search for one bound looks at.
static constexpr unsigned maxSearched = 48;

/// The most that `size`, which is not negative, can be.
static std::optional<int64_t> findUpperBound(Value size) {
  if (std::optional<int64_t> known = getConstantIntValue(size))
    return known;
  // MLIR 21 has no bounds for these.
  if (Operation *op = size.getDefiningOp();
      isa_and_present<arith::MinSIOp, arith::MinUIOp, arith::RemUIOp>(op))
    for (Value operand : op->getOperands().drop_front(isa<arith::RemUIOp>(op)))
      if (std::optional<int64_t> limit = getConstantIntValue(operand);
          limit >= 0)
        return *limit - isa<arith::RemUIOp>(op);

  unsigned searched = 0;
  auto isEnough = [&](Value, std::optional<int64_t>,
                      ValueBoundsConstraintSet &) {
    return ++searched > maxSearched;
  };
  return ValueBoundsConstraintSet::computeConstantBound(
      presburger::BoundType::UB, size, isEnough, /*closedUB=*/true);
}

static bool hasKnownSize(Type element) {
  if (auto vector = dyn_cast<VectorType>(element))
    return !vector.isScalable() &&
           vector.getElementType().isIntOrIndexOrFloat();
  return element.isIntOrIndexOrFloat() || isa<ComplexType>(element);
}

Obstacle plan_memory::findExtent(memref::AllocOp op, Extent &extent) {
  MemRefType type = op.getType();
  if (!type.getLayout().isIdentity() || !hasKnownSize(type.getElementType()))
    return {Obstacle::Layout, op};
  // LLVM pads odd sizes, as of an i24 or an f80.
  uint64_t bytes = llvm::PowerOf2Ceil(
      DataLayout::closest(op).getTypeSize(type.getElementType()));
  extent.alignment =
      std::max({minAlignment, bytes, op.getAlignment().value_or(1)});

  auto dynamicSize = op.getDynamicSizes().begin();
  for (int64_t size : type.getShape()) {
    std::optional<int64_t> bound =
        ShapedType::isStatic(size) ? size : findUpperBound(*dynamicSize++);
    if (!bound)
      return {Obstacle::Unbounded, op};
    bytes =
        llvm::SaturatingMultiply<uint64_t>(bytes, std::max<int64_t>(*bound, 0));
  }
  if (bytes >= maxBytes || !llvm::isPowerOf2_64(extent.alignment) ||
      extent.alignment >= maxBytes)
    return {Obstacle::Unbounded, op};
  // The program may tell buffers apart by their addresses.
  extent.bytes = std::max<uint64_t>(bytes, 1);
  return {};
}
