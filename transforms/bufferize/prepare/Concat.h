#ifndef BRAID_TRANSFORMS_BUFFERIZE_PREPARE_CONCAT_H
#define BRAID_TRANSFORMS_BUFFERIZE_PREPARE_CONCAT_H

#include "mlir/Dialect/Tensor/IR/Tensor.h"

namespace mlir::braid::bufferize {

/// The operands can then be computed where they go. Upstream's decomposition
/// drops encodings, and may not verify for empty or unreachable operands.
void turnIntoInsertions(tensor::ConcatOp concat);

} // namespace mlir::braid::bufferize

#endif // BRAID_TRANSFORMS_BUFFERIZE_PREPARE_CONCAT_H
