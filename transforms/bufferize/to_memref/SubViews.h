#ifndef BRAID_TRANSFORMS_BUFFERIZE_TO_MEMREF_SUBVIEWS_H
#define BRAID_TRANSFORMS_BUFFERIZE_TO_MEMREF_SUBVIEWS_H

#include "mlir/Dialect/MemRef/IR/MemRef.h"

namespace mlir::braid::bufferize {

/// Rewrites a subview that an op's model has made of a valid slice, if as a
/// subview it would not verify or would be misread.
void repairSubView(memref::SubViewOp op);

} // namespace mlir::braid::bufferize

#endif // BRAID_TRANSFORMS_BUFFERIZE_TO_MEMREF_SUBVIEWS_H
