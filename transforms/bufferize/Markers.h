// What the stages of the bufferizer leave in the IR for one another. None of it
// reaches the output.

#ifndef BRAID_TRANSFORMS_BUFFERIZE_MARKERS_H
#define BRAID_TRANSFORMS_BUFFERIZE_MARKERS_H

#include "braid/dialect/TaskInterfaces.h"
#include "mlir/IR/BuiltinOps.h"

namespace mlir::braid::bufferize {

/// Why a buffer is allocated or copied, and the use that forces it.
struct Note {
  StringRef reason;
  LocationAttr use = nullptr;
};

/// The one allocation in a loop that stops once the sizes do.
constexpr StringLiteral growthReason = "the buffer grows when it is too small";

constexpr StringLiteral noteName = "braid.note";
constexpr StringLiteral markerName = "braid.marker";

/// Only the allocations and copies that this pass makes have a note.
inline void setNote(Operation *op, Note note) {
  Builder builder(op);
  op->setDiscardableAttr(
      noteName,
      builder.getArrayAttr({builder.getStringAttr(note.reason),
                            note.use ? note.use : LocationAttr(op->getLoc())}));
}

inline std::optional<Note> getNote(Operation *op) {
  auto parts = cast_or_null<ArrayAttr>(op->getDiscardableAttr(noteName));
  if (!parts)
    return std::nullopt;
  return Note{cast<StringAttr>(parts[0]), cast<LocationAttr>(parts[1])};
}

/// A marker is a cast of one value to its own type.
enum class Marker {
  None,
  /// The result is a new buffer with the contents of the operand.
  Copy,
  /// The result is a new buffer with the shape of the operand.
  Fresh,
  /// The result has the contents of the operand in a buffer that nothing else
  /// uses, and whoever receives it must free it.
  Give,
  /// The operand was given, and is this block's to use and free.
  Take,
};

inline Marker getMarker(Operation *op) {
  if (!isa_and_present<UnrealizedConversionCastOp>(op))
    return Marker::None;
  auto kind = op->getAttrOfType<IntegerAttr>(markerName);
  return kind ? static_cast<Marker>(kind.getInt()) : Marker::None;
}

inline Value mark(OpBuilder &builder, Location loc, Value value, Marker kind,
                  Note note = {}) {
  auto op =
      UnrealizedConversionCastOp::create(builder, loc, value.getType(), value);
  op->setAttr(markerName, builder.getI8IntegerAttr(static_cast<int8_t>(kind)));
  setNote(op, note);
  return op.getResult(0);
}

/// Puts a marker between `operand` and its op.
inline void markUse(OpOperand &operand, Marker kind, Note note = {}) {
  Operation *user = operand.getOwner(), *parent = user->getParentOp();
  // The region of a terminator, as in scf.forall, admits only its own ops.
  OpBuilder builder(parent->hasTrait<OpTrait::IsTerminator>() ? parent : user);
  operand.set(mark(builder, user->getLoc(), operand.get(), kind, note));
}

/// Puts a marker between `value` and all its users.
inline void markDefinition(Value value, Marker kind, Note note = {}) {
  OpBuilder builder(value.getContext());
  builder.setInsertionPointAfterValue(value);
  Value marked = mark(builder, value.getLoc(), value, kind, note);
  value.replaceAllUsesExcept(marked, marked.getDefiningOp());
}

inline bool isTaken(Value value) {
  return value.hasOneUse() && getMarker(*value.user_begin()) == Marker::Take;
}

inline bool isTaskValue(Value value) {
  return isa<TaskValueTypeInterface>(value.getType());
}

/// The payload of a task value, or any other type itself.
inline Type getPayload(Type type) {
  auto value = dyn_cast<TaskValueTypeInterface>(type);
  return value ? value.getPayloadType() : type;
}

inline bool isTensor(Value value) { return isa<TensorType>(value.getType()); }

inline bool holdsTensor(Value value) {
  return isa<TensorType>(getPayload(value.getType()));
}

inline bool holdsBuffer(Value value) {
  return isa<BaseMemRefType>(getPayload(value.getType()));
}

} // namespace mlir::braid::bufferize

#endif // BRAID_TRANSFORMS_BUFFERIZE_MARKERS_H
