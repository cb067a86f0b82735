#ifndef BRAID_TRANSFORMS_BUFFERIZE_IR_TYPES_H
#define BRAID_TRANSFORMS_BUFFERIZE_IR_TYPES_H

#include "braid/dialect/TaskInterfaces.h"
#include "mlir/IR/BuiltinTypes.h"

namespace mlir::braid::bufferize {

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

#endif // BRAID_TRANSFORMS_BUFFERIZE_IR_TYPES_H
