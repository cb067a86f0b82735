#ifndef BRAID_TRANSFORMS_TO_LLVM_FLOATTYPES_H
#define BRAID_TRANSFORMS_TO_LLVM_FLOATTYPES_H

#include "mlir/IR/BuiltinOps.h"

#include <memory>

namespace mlir {
class Pass;

namespace braid {

/// Reports the first op that needs a float type which LLVM lacks, unless it
/// folds away. Types of 8 bits or fewer become integers, so their values can be
/// moved but not computed with. `tf32` has no form at all.
LogicalResult checkFloatTypes(ModuleOp module);

/// Makes vector ops load and store floats of fewer than 8 bits as bytes. A
/// memref has a byte for each, but LLVM packs the elements of a vector.
std::unique_ptr<Pass> createWidenFloatAccessesPass();

} // namespace braid
} // namespace mlir

#endif // BRAID_TRANSFORMS_TO_LLVM_FLOATTYPES_H
