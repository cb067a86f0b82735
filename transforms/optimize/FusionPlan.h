#ifndef BRAID_TRANSFORMS_OPTIMIZE_FUSIONPLAN_H
#define BRAID_TRANSFORMS_OPTIMIZE_FUSIONPLAN_H

#include "braid/transforms/optimize/Passes.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"

namespace mlir::braid::optimize {

/// A root is a `linalg` op that stays. It computes the elements that it needs
/// of each op that is fused into it.
struct FusionPlan {
  /// Readers come before what they read.
  SmallVector<linalg::LinalgOp> roots;
  /// Pairs of a producer and a root.
  DenseSet<std::pair<Operation *, Operation *>> fused;
  /// The producers that are no longer needed once their roots are rewritten.
  SetVector<Operation *> absorbed;
};

/// Changes nothing, and takes time linear in the size of `function`.
FusionPlan planFusion(Operation *function, const OptimizePassOptions &options);

} // namespace mlir::braid::optimize

#endif // BRAID_TRANSFORMS_OPTIMIZE_FUSIONPLAN_H
