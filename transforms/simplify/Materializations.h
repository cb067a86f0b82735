#ifndef BRAID_TRANSFORMS_SIMPLIFY_MATERIALIZATIONS_H
#define BRAID_TRANSFORMS_SIMPLIFY_MATERIALIZATIONS_H

#include "mlir/IR/Operation.h"

namespace mlir::braid::simplify {

/// Finds the functions under `root` that may pass the destination of a
/// `materialize_in_destination` from memory that the program can see to that
/// op. Simplification knows a tensor only by its value, so it would erase the
/// op or give it another destination, and must leave them alone.
DenseSet<Operation *> findMaterializingFunctions(Operation *root);

} // namespace mlir::braid::simplify

#endif // BRAID_TRANSFORMS_SIMPLIFY_MATERIALIZATIONS_H
