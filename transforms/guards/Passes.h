#ifndef BRAID_TRANSFORMS_GUARDS_PASSES_H
#define BRAID_TRANSFORMS_GUARDS_PASSES_H

#include "braid/dialect/models/GuardModels.h"
#include "mlir/Pass/Pass.h"

namespace mlir::braid {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "braid/transforms/guards/Passes.h.inc"

} // namespace mlir::braid

#endif // BRAID_TRANSFORMS_GUARDS_PASSES_H
