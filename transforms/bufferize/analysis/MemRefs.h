// What the program does with memrefs of its own.

#ifndef BRAID_TRANSFORMS_BUFFERIZE_ANALYSIS_MEMREFS_H
#define BRAID_TRANSFORMS_BUFFERIZE_ANALYSIS_MEMREFS_H

#include "braid/transforms/support/MemRefUses.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"

namespace mlir::braid::bufferize {

/// Whether `op` makes a memref that the bufferizer frees if the program does
/// not.
bool isMemRefSource(Operation *op);

/// Whether the value of `use` may go on under the name of a block argument.
bool isHandedOn(OpOperand &use);

/// Calls `visit` on each use of `root` and of the memrefs that ops make of it,
/// for as long as it returns true.
bool visitUsesOfViews(Value root, function_ref<bool(OpOperand &)> visit);

/// The memref or tensor that `value` is sure to be a view of, or itself.
Value getViewRoot(Value value);

/// The last op in the block of `op` that uses its memref or a view of that.
/// Null if the memref may leave the block, or a task or a tensor uses it.
Operation *findLastReader(bufferization::ToBufferOp op);

} // namespace mlir::braid::bufferize

#endif // BRAID_TRANSFORMS_BUFFERIZE_ANALYSIS_MEMREFS_H
