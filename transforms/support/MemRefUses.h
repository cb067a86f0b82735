// What ops do with the memrefs that they are given.

#ifndef BRAID_TRANSFORMS_SUPPORT_MEMREFUSES_H
#define BRAID_TRANSFORMS_SUPPORT_MEMREFUSES_H

#include "braid/dialect/TaskInterfaces.h"
#include "mlir/IR/BuiltinTypes.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

namespace mlir::braid {

inline bool isTaskValue(Value value) {
  return isa<TaskValueTypeInterface>(value.getType());
}

/// The payload of a task value, or any other type itself.
inline Type getPayload(Type type) {
  auto value = dyn_cast<TaskValueTypeInterface>(type);
  return value ? value.getPayloadType() : type;
}

inline bool holdsBuffer(Value value) {
  return isa<BaseMemRefType>(getPayload(value.getType()));
}

/// Whether a value of `type` is a number, a vector or a tensor, and so cannot
/// refer to a memref.
bool isPlainData(Type type);

bool isFunctionArgument(Value value);

/// The position of `operand` among the arguments of its call. Past their end if
/// it is none of them.
unsigned getArgumentNumber(OpOperand &operand);

/// Whether `op` does nothing with its memrefs but give other views of them.
bool onlyViews(Operation *op);

/// Whether `use` puts the memref, or its address, where no value shows it.
bool hides(OpOperand &use);

bool declaresEffects(Operation *op);

/// Whether an external `callee` is known not to keep its argument `index`.
bool borrowsArgument(FunctionOpInterface callee, unsigned index);

/// Whether `op`, a GPU op, may use its memrefs after it is complete.
bool keepsBuffers(Operation *op);

} // namespace mlir::braid

#endif // BRAID_TRANSFORMS_SUPPORT_MEMREFUSES_H
