#include "Sizes.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Interfaces/DataLayoutInterfaces.h"
#include "mlir/Interfaces/ValueBoundsOpInterface.h"
#include "llvm/Support/CheckedArithmetic.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::braid::plan_memory;

static constexpr uint64_t maxBytes = uint64_t(1) << 48;
/// What `malloc` gives to a buffer that asks for nothing.
static constexpr uint64_t minAlignment = 16;
/// The most values that the search for one bound goes through.
static constexpr unsigned maxSearched = 48;

static std::optional<int64_t> askUpstream(Value value) {
  unsigned searched = 0;
  // It takes a loop that never runs to run backwards, and at each choice it
  // solves the whole system again.
  auto isEnough = [&](Value next, std::optional<int64_t>,
                      ValueBoundsConstraintSet &) {
    Operation *op = next.getDefiningOp();
    return ++searched > maxSearched ||
           (op && (op->getNumRegions() || isa<arith::SelectOp>(op)));
  };
  return ValueBoundsConstraintSet::computeConstantBound(
      presburger::BoundType::UB, value, isEnough, /*closedUB=*/true);
}

Sizes::Bound Sizes::getLargest(ValueRange values) {
  Bound largest;
  for (Value value : values) {
    Bound bound = getBound(value);
    if (!bound)
      return std::nullopt;
    largest = std::max(largest, bound);
  }
  return largest;
}

Sizes::Bound Sizes::deriveBound(Value value) {
  if (affine::AffineForOp loop = affine::getForInductionVarOwner(value);
      loop && loop.hasConstantUpperBound())
    return llvm::checkedSub<int64_t>(loop.getConstantUpperBound(), 1);
  Operation *op = value.getDefiningOp();
  if (!op)
    return std::nullopt;
  if (isa<arith::SelectOp>(op))
    return getLargest(op->getOperands().drop_front());
  if (auto branch = dyn_cast<scf::IfOp>(op)) {
    unsigned index = cast<OpResult>(value).getResultNumber();
    return getLargest({branch.thenYield().getOperand(index),
                       branch.elseYield().getOperand(index)});
  }
  if (auto dim = dyn_cast<memref::DimOp>(op)) {
    auto alloc = dim.getSource().getDefiningOp<memref::AllocOp>();
    std::optional<int64_t> index = dim.getConstantIndex();
    if (!alloc || !index || *index < 0 || *index >= alloc.getType().getRank() ||
        !alloc.getType().isDynamicDim(*index))
      return std::nullopt;
    return getBound(
        alloc.getDynamicSizes()[alloc.getType().getDynamicDimIndex(*index)]);
  }
  if (isa<arith::AddIOp, arith::MinSIOp>(op)) {
    Bound left = getBound(op->getOperand(0)),
          right = getBound(op->getOperand(1));
    if (isa<arith::AddIOp>(op))
      return left && right ? llvm::checkedAdd(*left, *right) : std::nullopt;
    return left && right ? std::min(left, right) : std::max(left, right);
  }

  // These keep an order only with a constant that is not negative.
  if (!isa<arith::MinUIOp, arith::MulIOp, arith::RemUIOp>(op))
    return std::nullopt;
  for (unsigned side : {1, 0}) {
    Bound constant = getConstantIntValue(op->getOperand(side));
    if (constant < 0 || (isa<arith::RemUIOp>(op) && side == 0))
      continue;
    if (!isa<arith::MulIOp>(op))
      return *constant - isa<arith::RemUIOp>(op);
    if (Bound other = getBound(op->getOperand(1 - side)))
      return llvm::checkedMul(*constant, *other);
  }
  return std::nullopt;
}

Sizes::Bound Sizes::getBound(Value value) {
  if (Bound known = getConstantIntValue(value); known || depth == maxSearched)
    return known;
  if (auto found = bounds.find(value); found != bounds.end())
    return found->second;
  llvm::SaveAndRestore deeper(depth, depth + 1);
  Bound bound = deriveBound(value);
  if (!bound)
    bound = askUpstream(value);
  return bounds[value] = bound;
}

/// LLVM pads odd sizes, as of an i24, an f80 or the rows of a vector.
static std::optional<Extent> getElementExtent(Type type, Operation *op) {
  auto vector = dyn_cast<VectorType>(type);
  Type scalar = vector ? vector.getElementType() : type;
  if ((vector && vector.isScalable()) ||
      !(scalar.isIntOrIndexOrFloat() || isa<ComplexType>(scalar)))
    return std::nullopt;
  uint64_t row =
      llvm::PowerOf2Ceil(DataLayout::closest(op).getTypeSize(scalar));
  if (!vector || vector.getRank() == 0)
    return Extent{row, row};
  row = llvm::SaturatingMultiply(row,
                                 llvm::PowerOf2Ceil(vector.getShape().back()));
  Extent extent{row, row};
  for (int64_t size : vector.getShape().drop_back())
    extent.bytes = llvm::SaturatingMultiply<uint64_t>(extent.bytes, size);
  return extent;
}

Obstacle Sizes::findExtent(memref::AllocOp op, Extent &extent) {
  MemRefType type = op.getType();
  std::optional<Extent> element = getElementExtent(type.getElementType(), op);
  if (!type.getLayout().isIdentity() || !element)
    return {Obstacle::Layout, op};
  uint64_t bytes = element->bytes;
  extent.alignment = std::max(
      {minAlignment, element->alignment, op.getAlignment().value_or(1)});

  auto dynamicSize = op.getDynamicSizes().begin();
  for (int64_t size : type.getShape()) {
    std::optional<int64_t> bound =
        ShapedType::isStatic(size) ? size : getBound(*dynamicSize++);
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
