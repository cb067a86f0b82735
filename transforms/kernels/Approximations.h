#ifndef BRAID_TRANSFORMS_KERNELS_APPROXIMATIONS_H
#define BRAID_TRANSFORMS_KERNELS_APPROXIMATIONS_H

#include "mlir/IR/Operation.h"

namespace mlir::braid::kernels {

/// Replaces `exp`, `log`, `tanh`, `sin` and `cos` on vectors of `f32` by
/// polynomials. docs/reference/optimizer.md gives their errors.
void approximateMath(Block &block);

} // namespace mlir::braid::kernels

#endif // BRAID_TRANSFORMS_KERNELS_APPROXIMATIONS_H
