#ifndef BRAID_TRANSFORMS_BUFFERIZE_PREPARE_NORMALIZE_H
#define BRAID_TRANSFORMS_BUFFERIZE_PREPARE_NORMALIZE_H

#include "mlir/IR/Operation.h"

namespace mlir::braid::bufferize {

/// Whether `op` has no model, but `normalize` replaces it by ops that have.
bool hasNormalForm(Operation *op);

} // namespace mlir::braid::bufferize

#endif // BRAID_TRANSFORMS_BUFFERIZE_PREPARE_NORMALIZE_H
