#include "braid/transforms/bufferize/ir/Buffers.h"

#include "braid/transforms/support/Editing.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/BuiltinOps.h"

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::braid::bufferize;

bool bufferize::isSafeCast(Type from, Type to) {
  if (from == to)
    return true;
  if (!memref::CastOp::areCastCompatible(from, to))
    return false;
  auto source = dyn_cast<MemRefType>(from), target = dyn_cast<MemRefType>(to);
  if (!source || !target)
    return !target;
  // The identity promises more than its dynamic strides say.
  if (target.getLayout().isIdentity() && !target.hasStaticShape())
    return source.getLayout().isIdentity();
  auto [sourceStrides, sourceOffset] = source.getStridesAndOffset();
  auto [targetStrides, targetOffset] = target.getStridesAndOffset();
  auto fits = [](int64_t found, int64_t needed) {
    return found == needed || ShapedType::isDynamic(needed);
  };
  return fits(sourceOffset, targetOffset) &&
         llvm::equal(sourceStrides, targetStrides, fits);
}

Value bufferize::castTo(OpBuilder &builder, Location loc, Value buffer,
                        Type type) {
  if (buffer.getType() == type)
    return buffer;
  return memref::CastOp::create(builder, loc, type, buffer);
}

Value bufferize::allocate(OpBuilder &builder, Location loc, MemRefType type,
                          ValueRange sizes, Note note) {
  return AllocOp::create(builder, loc, type, sizes, note.reason, note.use);
}

void bufferize::copy(OpBuilder &builder, Location loc, Value source,
                     Value target, Note note) {
  MemCopyOp::create(builder, loc, source, target, note.reason, note.use);
}

bool bufferize::isSignCast(Operation *op) {
  if (!isa<UnrealizedConversionCastOp>(op) || op->getNumOperands() != 1 ||
      op->getNumResults() != 1)
    return false;
  auto from = dyn_cast<ShapedType>(op->getOperand(0).getType());
  auto to = dyn_cast<ShapedType>(op->getResult(0).getType());
  return from && to && to.getElementType().isInteger() &&
         from.getElementType().isInteger(to.getElementTypeBitWidth()) &&
         from.clone(to.getElementType()) == to;
}

Value bufferize::castSign(OpBuilder &builder, Location loc, Value buffer,
                          Type elementType) {
  return castIfNeeded(builder, loc, buffer,
                      cast<ShapedType>(buffer.getType()).clone(elementType));
}

static Value withRank(Value buffer) {
  auto cast = buffer.getDefiningOp<memref::CastOp>();
  return cast && !isa<MemRefType>(buffer.getType()) ? cast.getSource() : buffer;
}

Value bufferize::allocateLike(OpBuilder &builder, Location loc, Value model,
                              BaseMemRefType type, Note note) {
  model = withRank(model);
  auto shaped = dyn_cast<MemRefType>(type.hasRank() ? type : model.getType());
  if (!shaped) {
    emitError(loc,
              "cannot copy a tensor of unknown rank, as is needed because ")
        << describe(note.reason) << "; cast it to a ranked type first";
    return nullptr;
  }
  auto plain = MemRefType::get(shaped.getShape(), type.getElementType(),
                               AffineMap(), type.getMemorySpace());
  if (!isSafeCast(plain, type))
    plain = cast<MemRefType>(type);
  if (plain.getLayout().getAffineMap().getNumSymbols()) {
    emitError(loc, "cannot allocate a buffer with the layout of ") << type;
    return nullptr;
  }

  SmallVector<Value> sizes;
  for (int64_t dim : llvm::seq(plain.getRank()))
    if (plain.isDynamicDim(dim))
      sizes.push_back(memref::DimOp::create(builder, loc, model, dim));
  return castTo(builder, loc, allocate(builder, loc, plain, sizes, note), type);
}

Value bufferize::copyAs(OpBuilder &builder, Location loc, Value source,
                        BaseMemRefType type, Note note) {
  Value target = allocateLike(builder, loc, source, type, note);
  if (target)
    copy(builder, loc, withRank(source), withRank(target), note);
  return target;
}
