#ifndef BRAID_TRANSFORMS_BUFFERIZE_TO_MEMREF_LAYOUTS_H
#define BRAID_TRANSFORMS_BUFFERIZE_TO_MEMREF_LAYOUTS_H

#include "braid/transforms/bufferize/analysis/Semantics.h"

namespace mlir::braid::bufferize {

/// Finds the tensors that may be strided views, which a loop or a function has
/// to know before its body is rewritten. A miss costs a copy, nothing worse.
/// The signatures of all but the internal functions must have been converted.
DenseSet<Value> findStridedValues(const Semantics &semantics);

} // namespace mlir::braid::bufferize

#endif // BRAID_TRANSFORMS_BUFFERIZE_TO_MEMREF_LAYOUTS_H
