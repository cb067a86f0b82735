#ifndef BRAID_TRANSFORMS_BUFFERIZE_PREPARE_SLICEPAIRS_H
#define BRAID_TRANSFORMS_BUFFERIZE_PREPARE_SLICEPAIRS_H

#include "mlir/IR/Operation.h"

namespace mlir::braid::bufferize {

/// Repeats each extraction in the nested blocks that insert its part again, so
/// that the two can be paired.
void sinkExtractions(Operation *function);

/// Pairs each insertion with an earlier extraction, in its block, of the very
/// part that it overwrites. The map leads from either op to the other.
DenseMap<Operation *, Operation *> findSlicePairs(Operation *function);

} // namespace mlir::braid::bufferize

#endif // BRAID_TRANSFORMS_BUFFERIZE_PREPARE_SLICEPAIRS_H
