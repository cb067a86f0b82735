#ifndef BRAID_TRANSFORMS_BUFFERIZE_PREPARE_PADDING_H
#define BRAID_TRANSFORMS_BUFFERIZE_PREPARE_PADDING_H

#include "mlir/Dialect/Tensor/IR/Tensor.h"

namespace mlir::braid::bufferize {

/// Where the source of a pad can be computed inside the padded tensor, spells
/// the pad as its insertion and as fills of the borders. A loop that pads what
/// it carries is made to carry the padded tensor. Adds the empty tensors that
/// this makes, and returns whether there are any.
bool turnPadsIntoInsertions(ArrayRef<tensor::PadOp> pads,
                            SmallVectorImpl<tensor::EmptyOp> &empties);

} // namespace mlir::braid::bufferize

#endif // BRAID_TRANSFORMS_BUFFERIZE_PREPARE_PADDING_H
