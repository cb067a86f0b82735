// An affine op's operands must be fixed throughout its function, or follow from
// affine loops. A callee's arguments are fixed for the callee, but need not be
// for its caller. An op that inlining leaves with such operands is lowered to
// its `scf`, `memref` and `arith` form; all others stay affine.

#ifndef BRAID_TRANSFORMS_INLINE_AFFINERULES_H
#define BRAID_TRANSFORMS_INLINE_AFFINERULES_H

#include "braid/transforms/inline/Decision.h"
#include "mlir/Rewrite/FrozenRewritePatternSet.h"

namespace mlir::braid::inlining {

bool isAffineOp(Operation *op);

/// Adds `op`, an affine op that is to leave the top level of its scope, to
/// `placement` if its operands will need checking. Changes no IR.
Obstacle planAffineOp(Operation *op, Placement &placement);

class AffineRepair {
public:
  /// Lowers `op`, one of a placement's `affineOps`, if it now breaks the rules.
  void run(Operation *op);

private:
  std::optional<FrozenRewritePatternSet> lowerings;
};

} // namespace mlir::braid::inlining

#endif // BRAID_TRANSFORMS_INLINE_AFFINERULES_H
