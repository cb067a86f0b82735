// Small changes to the IR that hold for any dialect.

#ifndef BRAID_TRANSFORMS_SUPPORT_EDITING_H
#define BRAID_TRANSFORMS_SUPPORT_EDITING_H

#include "mlir/IR/Builders.h"

namespace mlir::braid {

/// Gives `value` another type, by a cast that a later conversion removes.
Value castIfNeeded(OpBuilder &builder, Location loc, Value value, Type type);

/// Puts before `op` one like it but for its result types, which takes over its
/// regions. The caller redirects the users of `op` and erases it.
Operation *withResultTypes(Operation *op, TypeRange types);

/// Replaces `op` by one that also has results of `types`, at the end.
Operation *appendResults(Operation *op, TypeRange types);

/// Resizes the first or last group in the attribute `name`, such as
/// "operandSegmentSizes", if `op` has it.
void growSegment(Operation *op, StringRef name, bool isLast, int64_t growth);

/// Puts a block that only branches on `edge`, and returns it.
Block *splitEdge(BlockOperand &edge);

} // namespace mlir::braid

#endif // BRAID_TRANSFORMS_SUPPORT_EDITING_H
