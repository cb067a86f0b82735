#ifndef BRAID_TRANSFORMS_BUFFERIZE_TO_MEMREF_TOMEMREF_H
#define BRAID_TRANSFORMS_BUFFERIZE_TO_MEMREF_TOMEMREF_H

#include "braid/transforms/bufferize/analysis/Functions.h"

namespace mlir::braid::bufferize {

/// The third stage. It turns every tensor into a memref, with each write in
/// place. Nothing is freed yet, and each `give` and `take` stays.
LogicalResult convertToMemRefs(Operation *module, Functions &functions);

} // namespace mlir::braid::bufferize

#endif // BRAID_TRANSFORMS_BUFFERIZE_TO_MEMREF_TOMEMREF_H
