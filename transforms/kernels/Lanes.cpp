#include "Lanes.h"

#include "braid/transforms/kernels/Kernel.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace mlir::braid::kernels;

Value LaneBuilder::broadcast(Value value) {
  if (isa<VectorType>(value.getType()))
    return value;
  return createOrFold<vector::BroadcastOp>(getVectorType(value.getType()),
                                           value);
}

Value LaneBuilder::getSteps(Type element, int64_t step) {
  unsigned bits = element.isIndex() ? 64 : element.getIntOrFloatBitWidth();
  SmallVector<APInt> lanes;
  for (int64_t lane : llvm::seq(width))
    lanes.push_back((APInt(64, step) * lane).trunc(bits));
  return arith::ConstantOp::create(
      *this, DenseElementsAttr::get(getVectorType(element), lanes));
}

Value LaneBuilder::select(Value condition, Value ifTrue, Value ifFalse) {
  if (llvm::any_of(ValueRange({condition, ifTrue, ifFalse}).getTypes(),
                   llvm::IsaPred<VectorType>)) {
    ifTrue = broadcast(ifTrue);
    ifFalse = broadcast(ifFalse);
  }
  return arith::SelectOp::create(*this, condition, ifTrue, ifFalse);
}

Value LaneBuilder::shuffle(Value first, Value second, ArrayRef<int32_t> lanes) {
  auto count = static_cast<int32_t>(lanes.size());
  if (cast<VectorType>(first.getType()).getNumElements() == count &&
      llvm::equal(lanes, llvm::seq(count)))
    return first;
  return LLVM::ShuffleVectorOp::create(*this, first, second, lanes);
}

static Type withElement(Type type, Type element) {
  auto vector = dyn_cast<VectorType>(type);
  return vector ? vector.clone(element) : element;
}

/// The type of the scalars in memory. LLVM would pack a vector of `i1`.
static Type getStoredType(Type element) {
  if (element.isIndex() || element.isInteger(1))
    return IntegerType::get(element.getContext(), element.isIndex() ? 64 : 8);
  return getPartType(element);
}

static Value convert(LaneBuilder &builder, Value value, Type element) {
  Type from = getElementTypeOrSelf(value);
  Type type = withElement(value.getType(), element);
  if (from == element)
    return value;
  if (from.isIndex() || element.isIndex())
    return arith::IndexCastOp::create(builder, type, value);
  if (from.isInteger(1))
    return arith::ExtUIOp::create(builder, type, value);
  return arith::TruncIOp::create(builder, type, value);
}

Value LaneBuilder::advance(Value pointer, Type element, Value count) {
  Type stored = getStoredType(element), type = pointer.getType();
  if (isa<ComplexType>(element))
    stored = LLVM::LLVMArrayType::get(stored, 2);
  if (isa<VectorType>(count.getType()))
    type = getVectorType(getElementTypeOrSelf(type));
  return LLVM::GEPOp::create(*this, type, stored, pointer,
                             convert(*this, count, getI64Type()));
}

namespace {
/// The memory that one access touches, as one vector if the lanes lie close
/// together, and otherwise as a pointer for each.
struct Span {
  Span(LaneBuilder &builder, const Address &address, int64_t width);

  /// Takes the scalars of one part, of all lanes, from the whole.
  SmallVector<int32_t> getPositions(int32_t part) const;
  /// Puts the lanes of `first` and `second` where the two parts lie.
  Value spread(Value first, Value second);
  /// Returns null if all of the span takes part.
  Value spreadMask(Value mask);
  Value getPointers(int32_t part);

  LaneBuilder &builder;
  int32_t width, numParts, stride = 1;
  Type stored;
  unsigned alignment;
  Value pointer;
  bool isScattered;
  VectorType type;
};
} // namespace

Span::Span(LaneBuilder &builder, const Address &address, int64_t width)
    : builder(builder), width(static_cast<int32_t>(width)),
      numParts(countParts(address.element)),
      stored(getStoredType(address.element)),
      alignment(stored.getIntOrFloatBitWidth() / 8), pointer(address.pointer) {
  int64_t limit = maxShuffledStride / numParts;
  isScattered = address.offsets ||
                (width > 1 && (address.stride == 0 || address.stride < -limit ||
                               address.stride > limit));
  if (isScattered) {
    Value offsets = address.offsets;
    if (!offsets)
      offsets = builder.getSteps(builder.getI64Type(), address.stride);
    pointer = builder.advance(pointer, address.element, offsets);
    type = VectorType::get(width, stored);
    return;
  }
  if (width > 1)
    stride = static_cast<int32_t>(address.stride);
  if (stride < 0)
    pointer = builder.advance(
        pointer, address.element,
        getIndex(builder, builder.getLoc(), (width - 1) * stride));
  type = VectorType::get(width * std::abs(stride) * numParts, stored);
}

SmallVector<int32_t> Span::getPositions(int32_t part) const {
  return llvm::map_to_vector(llvm::seq(width), [&](int32_t lane) {
    return (stride < 0 ? lane + 1 - width : lane) * stride * numParts + part;
  });
}

Value Span::spread(Value first, Value second) {
  SmallVector<int32_t> lanes(type.getNumElements(), 0);
  for (int32_t part : llvm::seq(numParts))
    for (auto [lane, position] : llvm::enumerate(getPositions(part)))
      lanes[position] = part * width + static_cast<int32_t>(lane);
  return builder.shuffle(first, second, lanes);
}

Value Span::spreadMask(Value mask) {
  SmallVector<bool> isUsed(type.getNumElements(), isScattered);
  if (!isScattered)
    for (int32_t part : llvm::seq(numParts))
      for (int32_t position : getPositions(part))
        isUsed[position] = true;
  if (mask && !isScattered)
    mask = spread(mask, mask);
  if (!llvm::is_contained(isUsed, false) && (mask || !isScattered))
    return mask;
  Value used = arith::ConstantOp::create(
      builder, DenseElementsAttr::get(type.clone(builder.getI1Type()),
                                      ArrayRef<bool>(isUsed)));
  return mask ? arith::AndIOp::create(builder, mask, used) : used;
}

Value Span::getPointers(int32_t part) {
  return part ? builder.advance(pointer, stored,
                                getIndex(builder, builder.getLoc(), part))
              : pointer;
}

Parts LaneBuilder::load(const Address &address, bool isVector, Value mask) {
  Span span(*this, address, isVector ? width : 1);
  Parts parts;
  if (!isVector && !mask) {
    for (int32_t part : llvm::seq(span.numParts))
      parts.push_back(LLVM::LoadOp::create(
          *this, span.stored, span.getPointers(part), span.alignment));
  } else {
    if (mask && !isa<VectorType>(mask.getType()))
      mask = vector::BroadcastOp::create(
          *this, VectorType::get(span.width, getI1Type()), mask);
    mask = span.spreadMask(mask);
    Value whole, zeros;
    if (mask)
      zeros = arith::ConstantOp::create(*this, getZeroAttr(span.type));
    if (!mask)
      whole =
          LLVM::LoadOp::create(*this, span.type, span.pointer, span.alignment);
    else if (!span.isScattered)
      whole = LLVM::MaskedLoadOp::create(*this, span.type, span.pointer, mask,
                                         zeros, span.alignment);
    for (int32_t part : llvm::seq(span.numParts)) {
      Value lanes = whole ? shuffle(whole, whole, span.getPositions(part))
                          : LLVM::masked_gather::create(
                                *this, span.type, span.getPointers(part), mask,
                                zeros, span.alignment);
      parts.push_back(isVector ? lanes
                               : vector::ExtractOp::create(*this, lanes, 0));
    }
  }
  for (Value &part : parts)
    part = convert(*this, part, getPartType(address.element));
  return parts;
}

void LaneBuilder::store(const Address &address, const Parts &parts,
                        Value mask) {
  bool isVector = isa<VectorType>(parts[0].getType());
  Span span(*this, address, isVector ? width : 1);
  Parts stored = llvm::map_to_vector<2>(
      parts, [&](Value part) { return convert(*this, part, span.stored); });
  if (isVector)
    mask = span.spreadMask(mask);
  if (isVector && !span.isScattered)
    stored = {span.spread(stored.front(), stored.back())};
  for (auto [part, value] : llvm::enumerate(stored)) {
    Value pointer = span.getPointers(static_cast<int32_t>(part));
    if (span.isScattered)
      LLVM::masked_scatter::create(*this, value, pointer, mask, span.alignment);
    else if (mask)
      LLVM::MaskedStoreOp::create(*this, value, pointer, mask, span.alignment);
    else
      LLVM::StoreOp::create(*this, value, pointer, span.alignment);
  }
}
