#include "Buffers.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::braid::bufferize;

Type bufferize::getPlainBufferType(Type type) {
  if (auto ranked = dyn_cast<RankedTensorType>(type))
    return MemRefType::get(ranked.getShape(), ranked.getElementType());
  if (auto unranked = dyn_cast<UnrankedTensorType>(type))
    return UnrankedMemRefType::get(unranked.getElementType(), Attribute());
  if (auto value = dyn_cast<TaskValueTypeInterface>(type))
    return value.withPayloadType(getPlainBufferType(value.getPayloadType()));
  if (auto function = dyn_cast<FunctionType>(type))
    return function.clone(
        llvm::map_to_vector(function.getInputs(), getPlainBufferType),
        llvm::map_to_vector(function.getResults(), getPlainBufferType));
  return type;
}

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
  auto op = memref::AllocOp::create(builder, loc, type, sizes,
                                    builder.getI64IntegerAttr(bufferAlignment));
  setNote(op, note);
  return op;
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
        << note.reason << "; cast it to a ranked type first";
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
  Value copy = allocateLike(builder, loc, source, type, note);
  if (copy)
    setNote(
        memref::CopyOp::create(builder, loc, withRank(source), withRank(copy)),
        note);
  return copy;
}
