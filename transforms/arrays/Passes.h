#ifndef BRAID_TRANSFORMS_ARRAYS_PASSES_H
#define BRAID_TRANSFORMS_ARRAYS_PASSES_H

#include "mlir/Pass/Pass.h"

namespace mlir::braid {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "braid/transforms/arrays/Passes.h.inc"

/// Lets the array ops bufferize and reify their result shapes.
void registerArrayExtensions(DialectRegistry &registry);

} // namespace mlir::braid

#endif // BRAID_TRANSFORMS_ARRAYS_PASSES_H
