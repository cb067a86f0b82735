#include "braid/transforms/support/Editing.h"
#include "braid/transforms/to_llvm/Steps.h"
#include "mlir/Conversion/LLVMCommon/MemRefBuilder.h"
#include "mlir/Conversion/LLVMCommon/TypeConverter.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::braid;

namespace {

/// Values have LLVM's type for `index`.
struct Layout {
  OpFoldResult offset;
  SmallVector<OpFoldResult> sizes, strides;
};

/// Lowers one op, whose first operand is the source of the view.
class ViewLowering {
public:
  ViewLowering(Operation *op, const LLVMTypeConverter &converter)
      : converter(converter), builder(op), loc(op->getLoc()),
        sourceType(cast<BaseMemRefType>(op->getOperand(0).getType())),
        type(cast<MemRefType>(op->getResult(0).getType())),
        source(toLLVM(op->getOperand(0))) {}

  Layout getLayout(memref::CastOp op);
  Layout getLayout(memref::CollapseShapeOp op);
  Layout getLayout(memref::ExpandShapeOp op);
  Layout getLayout(memref::ReinterpretCastOp op);
  Layout getLayout(memref::SubViewOp op);
  Layout getLayout(memref::TransposeOp op);

  /// Returns a memref with the pointers of the source.
  Value createView(const Layout &layout);

private:
  Value toLLVM(Value value) {
    return castIfNeeded(builder, loc, value,
                        converter.convertType(value.getType()));
  }
  Value getValue(OpFoldResult number);
  OpFoldResult multiply(OpFoldResult lhs, OpFoldResult rhs);
  OpFoldResult add(OpFoldResult lhs, OpFoldResult rhs);
  /// An unranked source is taken to have the rank of the result.
  MemRefDescriptor getSourceDescriptor();
  Layout getSourceLayout();

  const LLVMTypeConverter &converter;
  OpBuilder builder;
  Location loc;
  BaseMemRefType sourceType;
  MemRefType type;
  Value source;
};

} // namespace

Value ViewLowering::getValue(OpFoldResult number) {
  if (std::optional<int64_t> constant = getConstantIntValue(number))
    return LLVM::ConstantOp::create(builder, loc, converter.getIndexType(),
                                    *constant);
  return toLLVM(cast<Value>(number));
}

OpFoldResult ViewLowering::multiply(OpFoldResult lhs, OpFoldResult rhs) {
  if (isZeroInteger(lhs) || isOneInteger(rhs))
    return lhs;
  if (isZeroInteger(rhs) || isOneInteger(lhs))
    return rhs;
  Value left = getValue(lhs), right = getValue(rhs);
  return LLVM::MulOp::create(builder, loc, left, right).getResult();
}

OpFoldResult ViewLowering::add(OpFoldResult lhs, OpFoldResult rhs) {
  if (isZeroInteger(lhs) || isZeroInteger(rhs))
    return isZeroInteger(lhs) ? rhs : lhs;
  Value left = getValue(lhs), right = getValue(rhs);
  return LLVM::AddOp::create(builder, loc, left, right).getResult();
}

MemRefDescriptor ViewLowering::getSourceDescriptor() {
  if (sourceType.hasRank())
    return MemRefDescriptor(source);
  Value address = UnrankedMemRefDescriptor(source).memRefDescPtr(builder, loc);
  return MemRefDescriptor(
      LLVM::LoadOp::create(builder, loc, converter.convertType(type), address));
}

/// A buffer from C need not fill in what its type fixes.
Layout ViewLowering::getSourceLayout() {
  MemRefType known = sourceType.hasRank() ? cast<MemRefType>(sourceType) : type;
  MemRefDescriptor descriptor = getSourceDescriptor();
  auto [strides, offset] = known.getStridesAndOffset();
  Layout layout;
  layout.offset = builder.getIndexAttr(offset);
  if (ShapedType::isDynamic(offset))
    layout.offset = descriptor.offset(builder, loc);
  layout.sizes = getAsIndexOpFoldResult(loc.getContext(), known.getShape());
  layout.strides = getAsIndexOpFoldResult(loc.getContext(), strides);
  for (int64_t dim : llvm::seq(known.getRank())) {
    if (known.isDynamicDim(dim))
      layout.sizes[dim] = descriptor.size(builder, loc, dim);
    if (ShapedType::isDynamic(strides[dim]))
      layout.strides[dim] = descriptor.stride(builder, loc, dim);
  }
  return layout;
}

Layout ViewLowering::getLayout(memref::CastOp) { return getSourceLayout(); }

/// A group has the stride of its last dimension whose size is not 1.
Layout ViewLowering::getLayout(memref::CollapseShapeOp op) {
  Layout from = getSourceLayout(), to{from.offset, {}, {}};
  for (const ReassociationIndices &group : op.getReassociationIndices()) {
    OpFoldResult size = from.sizes[group[0]], stride = from.strides[group[0]];
    for (int64_t dim : llvm::drop_begin(group)) {
      size = multiply(size, from.sizes[dim]);
      if (isOneInteger(from.sizes[dim]))
        continue;
      OpFoldResult outer = std::exchange(stride, from.strides[dim]);
      if (!sourceType.isDynamicDim(dim) ||
          op.getSrcType().getLayout().isIdentity())
        continue;
      Value isUnit = LLVM::ICmpOp::create(builder, loc, LLVM::ICmpPredicate::eq,
                                          getValue(from.sizes[dim]),
                                          getValue(builder.getIndexAttr(1)));
      Value ifUnit = getValue(outer), otherwise = getValue(stride);
      stride = LLVM::SelectOp::create(builder, loc, isUnit, ifUnit, otherwise)
                   .getResult();
    }
    to.sizes.push_back(size);
    to.strides.push_back(stride);
  }
  return to;
}

Layout ViewLowering::getLayout(memref::ExpandShapeOp op) {
  Layout from = getSourceLayout(), to{from.offset, {}, {}};
  to.sizes =
      getMixedValues(op.getStaticOutputShape(), op.getOutputShape(), builder);
  // A source of rank 0 has no groups.
  to.strides.assign(type.getRank(), builder.getIndexAttr(1));
  for (auto [group, stride] :
       llvm::zip_equal(op.getReassociationIndices(), from.strides)) {
    to.strides[group.back()] = stride;
    for (int64_t dim : llvm::reverse(llvm::drop_begin(group)))
      to.strides[dim - 1] = multiply(to.strides[dim], to.sizes[dim]);
  }
  return to;
}

Layout ViewLowering::getLayout(memref::ReinterpretCastOp op) {
  return {op.getMixedOffsets().front(), op.getMixedSizes(),
          op.getMixedStrides()};
}

/// Which of several adjacent unit sizes is dropped changes no address.
Layout ViewLowering::getLayout(memref::SubViewOp op) {
  Layout from = getSourceLayout(), to{from.offset, {}, {}};
  ArrayRef<int64_t> shape = type.getShape();
  for (auto [offset, size, staticSize, step, stride] : llvm::zip_equal(
           op.getMixedOffsets(), op.getMixedSizes(), op.getStaticSizes(),
           op.getMixedStrides(), from.strides)) {
    to.offset = add(to.offset, multiply(offset, stride));
    if (shape.empty() || shape.front() != staticSize)
      continue;
    shape = shape.drop_front();
    to.sizes.push_back(size);
    to.strides.push_back(multiply(step, stride));
  }
  return to;
}

Layout ViewLowering::getLayout(memref::TransposeOp op) {
  Layout from = getSourceLayout();
  return {from.offset,
          applyPermutationMap<OpFoldResult>(op.getPermutation(), from.sizes),
          applyPermutationMap<OpFoldResult>(op.getPermutation(), from.strides)};
}

Value ViewLowering::createView(const Layout &layout) {
  auto view =
      MemRefDescriptor::poison(builder, loc, converter.convertType(type));
  Value allocated, aligned;
  if (sourceType.hasRank()) {
    allocated = MemRefDescriptor(source).allocatedPtr(builder, loc);
    aligned = MemRefDescriptor(source).alignedPtr(builder, loc);
  } else {
    using Unranked = UnrankedMemRefDescriptor;
    Value address = Unranked(source).memRefDescPtr(builder, loc);
    LLVM::LLVMPointerType pointer = view.getElementPtrType();
    allocated = Unranked::allocatedPtr(builder, loc, address, pointer);
    aligned = Unranked::alignedPtr(builder, loc, converter, address, pointer);
  }
  view.setAllocatedPtr(builder, loc, allocated);
  view.setAlignedPtr(builder, loc, aligned);

  auto choose = [&](int64_t fixed, OpFoldResult computed) {
    return getValue(ShapedType::isDynamic(fixed) ? computed
                                                 : builder.getIndexAttr(fixed));
  };
  auto [strides, offset] = type.getStridesAndOffset();
  view.setOffset(builder, loc, choose(offset, layout.offset));
  for (auto [dim, size, stride] : llvm::enumerate(type.getShape(), strides)) {
    view.setSize(builder, loc, dim, choose(size, layout.sizes[dim]));
    view.setStride(builder, loc, dim, choose(stride, layout.strides[dim]));
  }
  return castIfNeeded(builder, loc, view, type);
}

LogicalResult braid::lowerViews(ModuleOp module) {
  LLVMTypeConverter converter(
      module.getContext(),
      LowerToLLVMOptions(module.getContext(), DataLayout(module)));
  auto hasDescriptor = [&](Type type) {
    if (auto ranked = dyn_cast<MemRefType>(type); ranked && !ranked.isStrided())
      return false;
    return succeeded(
               converter.getMemRefAddressSpace(cast<BaseMemRefType>(type))) &&
           converter.convertType(type);
  };
  auto lower = [&](auto op) {
    Type type = op->getResult(0).getType();
    if (!isa<MemRefType>(type) || !hasDescriptor(type) ||
        !hasDescriptor(op->getOperand(0).getType()))
      return;
    ViewLowering lowering(op, converter);
    op->getResult(0).replaceAllUsesWith(
        lowering.createView(lowering.getLayout(op)));
    op.erase();
  };
  module.walk([&](Operation *op) {
    TypeSwitch<Operation *>(op)
        .Case<memref::CastOp, memref::CollapseShapeOp, memref::ExpandShapeOp,
              memref::ReinterpretCastOp, memref::SubViewOp,
              memref::TransposeOp>(lower);
  });
  return success();
}
