// Allocations, copies and casts of memrefs.

#ifndef BRAID_TRANSFORMS_BUFFERIZE_IR_BUFFERS_H
#define BRAID_TRANSFORMS_BUFFERIZE_IR_BUFFERS_H

#include "braid/transforms/bufferize/ir/Ops.h"

namespace mlir::braid::bufferize {

/// Whether a cast from one memref type to the other is right for all values.
bool isSafeCast(Type from, Type to);

Value allocate(OpBuilder &builder, Location loc, MemRefType type,
               ValueRange sizes, Note note);

/// Allocates a buffer of `type` with the shape of `model`. Null, with an error,
/// if neither has a rank.
Value allocateLike(OpBuilder &builder, Location loc, Value model,
                   BaseMemRefType type, Note note);

/// As `allocateLike`, and copies the contents.
Value copyAs(OpBuilder &builder, Location loc, Value source,
             BaseMemRefType type, Note note);

void copy(OpBuilder &builder, Location loc, Value source, Value target,
          Note note);

/// Whether `op` gives a tensor or memref of integers another signedness, and
/// so leaves every bit where it is.
bool isSignCast(Operation *op);

/// Gives the integers in `buffer` the signedness of `elementType`.
Value castSign(OpBuilder &builder, Location loc, Value buffer,
               Type elementType);

/// Casts `buffer` to `type`, which has to be safe.
Value castTo(OpBuilder &builder, Location loc, Value buffer, Type type);

} // namespace mlir::braid::bufferize

#endif // BRAID_TRANSFORMS_BUFFERIZE_IR_BUFFERS_H
