#ifndef BRAID_TRANSFORMS_BUFFERIZE_FINALIZE_FINALIZE_H
#define BRAID_TRANSFORMS_BUFFERIZE_FINALIZE_FINALIZE_H

#include "braid/transforms/bufferize/analysis/Functions.h"

namespace mlir::braid::bufferize {

/// The last stage. It puts back the ops that stay on tensors, turns the
/// internal ops into those that the hooks make, and reports them.
LogicalResult finalize(Functions &functions);

} // namespace mlir::braid::bufferize

#endif // BRAID_TRANSFORMS_BUFFERIZE_FINALIZE_FINALIZE_H
