#ifndef BRAID_TRANSFORMS_BUFFERIZE_IR_MASKS_H
#define BRAID_TRANSFORMS_BUFFERIZE_IR_MASKS_H

#include "mlir/Dialect/Vector/IR/VectorOps.h"

namespace mlir::braid::bufferize {

/// The region of a mask admits only the masked op. Moves out what a stage has
/// put around that.
void clearMask(vector::MaskOp mask);

} // namespace mlir::braid::bufferize

#endif // BRAID_TRANSFORMS_BUFFERIZE_IR_MASKS_H
