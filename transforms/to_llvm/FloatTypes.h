#ifndef BRAID_TRANSFORMS_TO_LLVM_FLOATTYPES_H
#define BRAID_TRANSFORMS_TO_LLVM_FLOATTYPES_H

#include "mlir/IR/BuiltinOps.h"

namespace mlir::braid {

/// Reports the first op that needs a float type which LLVM lacks, unless it
/// folds away. Types of 8 bits or fewer become integers, so their values can be
/// moved but not computed with. `tf32` has no form at all.
LogicalResult checkFloatTypes(ModuleOp module);

} // namespace mlir::braid

#endif // BRAID_TRANSFORMS_TO_LLVM_FLOATTYPES_H
