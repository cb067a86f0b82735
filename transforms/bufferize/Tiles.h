#ifndef BRAID_TRANSFORMS_BUFFERIZE_TILES_H
#define BRAID_TRANSFORMS_BUFFERIZE_TILES_H

#include "Semantics.h"

namespace mlir::braid::bufferize {

/// Returns the operand that `value` is an update of, if any.
OpOperand *getUpdatedOperand(Value value);

/// Makes each tile that is computed in an empty tensor, and then inserted,
/// start as the slice that it goes to. If that turns out to be in use, the tile
/// gets a new buffer after all.
void writeIntoSlices(Operation *function, const Semantics &semantics);

/// Whether `op` is such a slice, whose contents nothing needs.
bool standsForEmpty(Operation *op);

} // namespace mlir::braid::bufferize

#endif // BRAID_TRANSFORMS_BUFFERIZE_TILES_H
