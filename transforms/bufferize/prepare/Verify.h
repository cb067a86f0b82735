#ifndef BRAID_TRANSFORMS_BUFFERIZE_PREPARE_VERIFY_H
#define BRAID_TRANSFORMS_BUFFERIZE_PREPARE_VERIFY_H

#include "braid/transforms/bufferize/Options.h"

namespace mlir::braid::bufferize {

/// The results of `op`, and the arguments of its blocks.
SmallVector<Value> getDefinedValues(Operation *op);

/// Whether tensors enter or leave `op` or its regions.
bool hasTensors(Operation *op);

/// Whether `op` is in a function, in a block that has an order of execution.
bool isExecuted(Operation *op);

/// Whether some stage knows what to do with the tensors of `op`.
bool canBufferize(Operation *op);

/// Reports at `op` if no memref can stand for a tensor in `type`.
LogicalResult verifyType(Operation *op, Type type,
                         const BufferizeOptions &options);

} // namespace mlir::braid::bufferize

#endif // BRAID_TRANSFORMS_BUFFERIZE_PREPARE_VERIFY_H
