#include "braid/transforms/support/Editing.h"
#include "braid/transforms/to_llvm/Steps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::braid;

static Type withElement(Type type, Type element) {
  auto shaped = dyn_cast<ShapedType>(type);
  return shaped ? shaped.clone(element) : element;
}

/// Gives the elements of `value` another type of their width.
static Value reinterpret(OpBuilder &builder, Location loc, Value value,
                         Type element) {
  Type type = withElement(value.getType(), element);
  if (isa<FloatType>(element) || isa<FloatType>(getElementTypeOrSelf(value)))
    return arith::BitcastOp::create(builder, loc, type, value);
  return castIfNeeded(builder, loc, value, type);
}

/// `data` is the operand, if any, that holds elements. A mask may have the same
/// type.
static void widen(Operation *op, OpOperand &base, OpOperand *data) {
  Type element = getElementTypeOrSelf(base.get());
  if (!element.isIntOrFloat())
    return;
  unsigned width = element.getIntOrFloatBitWidth();
  unsigned storedWidth = std::max(8U, llvm::bit_ceil(width));
  if (width == storedWidth)
    return;

  OpBuilder builder(op);
  Location loc = op->getLoc();
  Type bits = builder.getIntegerType(width);
  Type stored = builder.getIntegerType(storedWidth);
  // The two memrefs have one type of descriptor, so the cast goes away.
  base.set(castIfNeeded(builder, loc, base.get(),
                        withElement(base.get().getType(), stored)));
  if (data)
    data->set(arith::ExtUIOp::create(
        builder, loc, withElement(data->get().getType(), stored),
        reinterpret(builder, loc, data->get(), bits)));
  builder.setInsertionPointAfter(op);
  for (Value result : op->getResults()) {
    result.setType(withElement(result.getType(), stored));
    auto narrow = arith::TruncIOp::create(
        builder, loc, withElement(result.getType(), bits), result);
    result.replaceAllUsesExcept(reinterpret(builder, loc, narrow, element),
                                narrow);
  }
}

void braid::widenVectorAccesses(ModuleOp module) {
  using namespace vector;
  module.walk([](Operation *access) {
    TypeSwitch<Operation *>(access)
        .Case([](LoadOp op) { widen(op, op.getBaseMutable(), nullptr); })
        .Case([](TransferReadOp op) {
          widen(op, op.getBaseMutable(), &op.getPaddingMutable());
        })
        .Case<ExpandLoadOp, GatherOp, MaskedLoadOp>([](auto op) {
          widen(op, op.getBaseMutable(), &op.getPassThruMutable());
        })
        .Case<CompressStoreOp, MaskedStoreOp, ScatterOp, StoreOp,
              TransferWriteOp>([](auto op) {
          widen(op, op.getBaseMutable(), &op.getValueToStoreMutable());
        });
  });
}
