// The steps of `--braid-to-llvm` that carry out what `--braid-optimize` chose.

#ifndef BRAID_TRANSFORMS_KERNELS_LOWERING_H
#define BRAID_TRANSFORMS_KERNELS_LOWERING_H

#include "mlir/IR/BuiltinOps.h"

namespace mlir::braid {

/// Replaces each `linalg` op that has a schedule by a call of a function with
/// its loops. Views, `affine` ops and complex arithmetic must be expanded.
LogicalResult lowerKernels(ModuleOp module);

/// Replaces each parallel loop that has an estimate of its cycles by a call
/// that runs it on the runtime's threads.
LogicalResult lowerParallelLoops(ModuleOp module);

} // namespace mlir::braid

#endif // BRAID_TRANSFORMS_KERNELS_LOWERING_H
