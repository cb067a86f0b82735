// The storage stage compares the addresses of memrefs that control flow
// carries, and poison has none.

#include "Steps.h"

#include "braid/transforms/support/Walk.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/UB/IR/UBOps.h"

using namespace mlir;
using namespace mlir::braid;

static Value createEmptyMemRef(OpBuilder &builder, Location loc,
                               BaseMemRefType type, bool hasStack) {
  auto empty = MemRefType::get({0}, type.getElementType(), AffineMap(),
                               type.getMemorySpace());
  Value nothing =
      hasStack ? memref::AllocaOp::create(builder, loc, empty).getResult()
               : memref::AllocOp::create(builder, loc, empty);
  auto ranked = dyn_cast<MemRefType>(type);
  if (!ranked)
    return memref::CastOp::create(builder, loc, type, nothing);
  // Its dynamic sizes, strides and offset are zero, which fits any layout.
  Value zero = arith::ConstantOp::create(builder, loc, builder.getIndexAttr(0));
  auto getIndex = [&](int64_t known) {
    return ShapedType::isDynamic(known) ? OpFoldResult(zero)
                                        : builder.getIndexAttr(known);
  };
  auto [strides, offset] = ranked.getStridesAndOffset();
  return memref::ReinterpretCastOp::create(
      builder, loc, ranked, nothing, getIndex(offset),
      llvm::map_to_vector(ranked.getShape(), getIndex),
      llvm::map_to_vector(strides, getIndex));
}

void bufferize::replacePoisonMemRefs(Operation *module) {
  walkAhead(module, [](Operation *op) {
    auto poison = dyn_cast<ub::PoisonOp>(op);
    auto type = poison ? dyn_cast<BaseMemRefType>(poison.getType()) : nullptr;
    if (!type || (type.hasRank() && !cast<MemRefType>(type).isStrided()) ||
        !op->getParentOfType<FunctionOpInterface>())
      return;
    // An `async.func` may not allocate on the stack.
    bool hasStack = op->getParentWithTrait<OpTrait::AutomaticAllocationScope>();
    OpBuilder builder(op);
    poison.replaceAllUsesWith(
        createEmptyMemRef(builder, op->getLoc(), type, hasStack));
    op->erase();
  });
}
