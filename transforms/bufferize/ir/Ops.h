#ifndef BRAID_TRANSFORMS_BUFFERIZE_IR_OPS_H
#define BRAID_TRANSFORMS_BUFFERIZE_IR_OPS_H

#include "braid/transforms/bufferize/ir/Types.h"
#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/Dialect.h"
#include "mlir/IR/OpImplementation.h"
#include "mlir/Interfaces/InferTypeOpInterface.h"

#include "braid/transforms/bufferize/ir/Dialect.h.inc"
#include "braid/transforms/bufferize/ir/Enums.h.inc"

#define GET_ATTRDEF_CLASSES
#include "braid/transforms/bufferize/ir/Attributes.h.inc"

#define GET_OP_CLASSES
#include "braid/transforms/bufferize/ir/Ops.h.inc"

namespace mlir::braid::bufferize {

/// On a function, a `ConventionAttr`.
constexpr StringLiteral conventionName = "braid_internal.convention";
/// On a module, the name of the last stage that has run alone.
constexpr StringLiteral stageName = "braid_internal.stage";

/// The reason as a remark gives it.
StringRef describe(Reason reason);

/// Why a buffer is allocated or copied, and the use that forces it.
struct Note {
  Reason reason;
  LocationAttr use = nullptr;
};

template <typename OpTy>
Note getNote(OpTy op) {
  return {op.getReason(), op.getUseAttr()};
}

/// Puts a `CopyOp`, `FreshOp` or `GiveOp` after `value`.
template <typename OpTy>
Value wrap(OpBuilder &builder, Location loc, Value value, Note note) {
  return OpTy::create(builder, loc, value.getType(), value, note.reason,
                      note.use == loc ? nullptr : note.use);
}

/// A builder for the ops that must run just before `op`.
OpBuilder getBuilderBefore(Operation *op);

/// Puts such an op between `operand` and its owner.
template <typename OpTy>
void wrapUse(OpOperand &operand, Note note) {
  OpBuilder builder = getBuilderBefore(operand.getOwner());
  operand.set(
      wrap<OpTy>(builder, operand.getOwner()->getLoc(), operand.get(), note));
}

/// Puts such an op between `value` and all its users.
template <typename OpTy>
void wrapDefinition(Value value, Note note) {
  OpBuilder builder(value.getContext());
  builder.setInsertionPointAfterValue(value);
  Value wrapped = wrap<OpTy>(builder, value.getLoc(), value, note);
  value.replaceAllUsesExcept(wrapped, wrapped.getDefiningOp());
}

/// Puts a `TakeOp` between `value` and all its users.
TakeOp take(Value value);

inline bool isTaken(Value value) {
  return value.hasOneUse() && isa<TakeOp>(*value.user_begin());
}

inline bool isHidden(Operation *op) { return isa<HiddenOp, HiddenExitOp>(op); }

/// The operands of `op` and of its exits that its results may be views of.
SmallVector<Value> getViewedByHidden(HiddenOp op);

/// The arguments of the first block of each region.
SmallVector<Value> getEntryArguments(Operation *op);

} // namespace mlir::braid::bufferize

#endif // BRAID_TRANSFORMS_BUFFERIZE_IR_OPS_H
