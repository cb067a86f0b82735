#ifndef BRAID_TRANSFORMS_BUFFERIZE_REWRITE_H
#define BRAID_TRANSFORMS_BUFFERIZE_REWRITE_H

#include "Semantics.h"

namespace mlir::braid::bufferize {

/// Turns every tensor into a buffer, with each write in place. The buffers are
/// not freed yet, and the Give and Take markers stay.
LogicalResult rewriteToBuffers(Operation *module, const Semantics &semantics);

} // namespace mlir::braid::bufferize

#endif // BRAID_TRANSFORMS_BUFFERIZE_REWRITE_H
