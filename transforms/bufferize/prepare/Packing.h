#ifndef BRAID_TRANSFORMS_BUFFERIZE_PREPARE_PACKING_H
#define BRAID_TRANSFORMS_BUFFERIZE_PREPARE_PACKING_H

#include "mlir/Dialect/Linalg/IR/Linalg.h"

namespace mlir::braid::bufferize {

/// Each becomes one `linalg.generic` that reads the source at computed indices.
/// Upstream's lowerings go through temporaries, and need static tile sizes.
void turnIntoGeneric(linalg::PackOp op);
void turnIntoGeneric(linalg::UnPackOp op);

} // namespace mlir::braid::bufferize

#endif // BRAID_TRANSFORMS_BUFFERIZE_PREPARE_PACKING_H
