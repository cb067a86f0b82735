#ifndef BRAID_TRANSFORMS_BUFFERIZE_PASSES_H
#define BRAID_TRANSFORMS_BUFFERIZE_PASSES_H

#include "mlir/Pass/Pass.h"

namespace mlir::braid {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "braid/transforms/bufferize/Passes.h.inc"

/// Lets a tool parse the IR between the bufferizer's stages.
void registerBufferizerDialect(DialectRegistry &registry);

} // namespace mlir::braid

#endif // BRAID_TRANSFORMS_BUFFERIZE_PASSES_H
