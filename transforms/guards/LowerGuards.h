#ifndef BRAID_TRANSFORMS_GUARDS_LOWERGUARDS_H
#define BRAID_TRANSFORMS_GUARDS_LOWERGUARDS_H

#include "mlir/IR/Operation.h"

namespace mlir::braid::guards {

/// Replaces every guard inside `root`.
void lowerGuards(Operation *root);

} // namespace mlir::braid::guards

#endif // BRAID_TRANSFORMS_GUARDS_LOWERGUARDS_H
