#ifndef BRAID_TRANSFORMS_OPTIMIZE_PASSES_H
#define BRAID_TRANSFORMS_OPTIMIZE_PASSES_H

#include "mlir/Pass/Pass.h"

namespace mlir::braid {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "braid/transforms/optimize/Passes.h.inc"

} // namespace mlir::braid

#endif // BRAID_TRANSFORMS_OPTIMIZE_PASSES_H
