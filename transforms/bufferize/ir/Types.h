#ifndef BRAID_TRANSFORMS_BUFFERIZE_IR_TYPES_H
#define BRAID_TRANSFORMS_BUFFERIZE_IR_TYPES_H

#include "braid/transforms/support/MemRefUses.h"

namespace mlir::braid::bufferize {

inline bool isTensor(Value value) { return isa<TensorType>(value.getType()); }

inline bool holdsTensor(Value value) {
  return isa<TensorType>(getPayload(value.getType()));
}

} // namespace mlir::braid::bufferize

#endif // BRAID_TRANSFORMS_BUFFERIZE_IR_TYPES_H
