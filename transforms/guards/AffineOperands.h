#ifndef BRAID_TRANSFORMS_GUARDS_AFFINEOPERANDS_H
#define BRAID_TRANSFORMS_GUARDS_AFFINEOPERANDS_H

#include "mlir/IR/Operation.h"

namespace mlir::braid::guards {

/// Gives each affine op in `guard` a copy of the index arithmetic that it
/// uses, since a symbol stops being one when it passes through a branch.
void localizeAffineOperands(Operation *guard);

} // namespace mlir::braid::guards

#endif // BRAID_TRANSFORMS_GUARDS_AFFINEOPERANDS_H
