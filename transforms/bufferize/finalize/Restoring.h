#ifndef BRAID_TRANSFORMS_BUFFERIZE_FINALIZE_RESTORING_H
#define BRAID_TRANSFORMS_BUFFERIZE_FINALIZE_RESTORING_H

#include "braid/transforms/bufferize/analysis/Functions.h"

namespace mlir::braid::bufferize {

/// Puts back the ops that were hidden, and the arguments of a signature that
/// stays. Tensors leave them by `to_buffer` and enter them by `to_tensor`.
void restoreHiddenOps(Function &function);

} // namespace mlir::braid::bufferize

#endif // BRAID_TRANSFORMS_BUFFERIZE_FINALIZE_RESTORING_H
