#ifndef BRAID_TRANSFORMS_ARRAYS_PASSES_H
#define BRAID_TRANSFORMS_ARRAYS_PASSES_H

#include "braid/dialect/models/ArrayModels.h"
#include "mlir/Pass/Pass.h"

namespace mlir::braid {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "braid/transforms/arrays/Passes.h.inc"

} // namespace mlir::braid

#endif // BRAID_TRANSFORMS_ARRAYS_PASSES_H
