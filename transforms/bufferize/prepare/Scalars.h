#ifndef BRAID_TRANSFORMS_BUFFERIZE_PREPARE_SCALARS_H
#define BRAID_TRANSFORMS_BUFFERIZE_PREPARE_SCALARS_H

#include "mlir/IR/Operation.h"

namespace mlir::braid::bufferize {

/// Turns into scalars the tensors of rank 0 that `op` computes for each of its
/// elements, as StableHLO's reductions do. No buffer can be lent to its body.
void scalarizeBody(Operation *op);

} // namespace mlir::braid::bufferize

#endif // BRAID_TRANSFORMS_BUFFERIZE_PREPARE_SCALARS_H
