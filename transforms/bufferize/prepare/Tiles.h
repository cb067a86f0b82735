#ifndef BRAID_TRANSFORMS_BUFFERIZE_PREPARE_TILES_H
#define BRAID_TRANSFORMS_BUFFERIZE_PREPARE_TILES_H

#include "braid/transforms/bufferize/analysis/Semantics.h"

namespace mlir::braid::bufferize {

/// Makes each tile that is computed in an empty tensor, and then inserted or
/// materialized, start as the place that it goes to. If that turns out to be in
/// use, the tile gets a new buffer after all.
void computeInDestinations(Operation *function, const Semantics &semantics);

} // namespace mlir::braid::bufferize

#endif // BRAID_TRANSFORMS_BUFFERIZE_PREPARE_TILES_H
