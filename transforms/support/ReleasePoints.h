// Where to release a resource that an SSA value holds: after its last use on
// each path.

#ifndef BRAID_TRANSFORMS_SUPPORT_RELEASEPOINTS_H
#define BRAID_TRANSFORMS_SUPPORT_RELEASEPOINTS_H

#include "mlir/IR/Builders.h"

namespace mlir::braid {

/// A place at which a value dies.
struct ReleasePoint {
  OpBuilder::InsertPoint point;
  /// The op just before `point`, if that has or contains the last uses. Null
  /// if the value dies on an edge, or is never used.
  Operation *lastUser = nullptr;
  /// The uses in `lastUser` and its regions.
  SmallVector<OpOperand *, 2> lastUses = {};
};

/// Returns one point on each path from `start` through its region. `value` is
/// defined in `start` or live on entry to it, and `uses` are its uses in that
/// region. An edge that `splitEdgesForRelease` would split gets no point.
///
/// Takes time in proportion to the uses and the live blocks, where
/// `mlir::Liveness` would hold a set of all live values for each block.
SmallVector<ReleasePoint, 1> findReleasePoints(Value value, Block *start,
                                               ArrayRef<OpOperand *> uses);

/// Splits each edge of `branch` on which a retain or a release would have no
/// place: a critical edge, or one of several that passes a tracked value.
void splitEdgesForRelease(Operation *branch,
                          function_ref<bool(Value)> isTracked);

/// The first point at which `value` can be used.
OpBuilder::InsertPoint getPointAfterDefinition(Value value);

} // namespace mlir::braid

#endif // BRAID_TRANSFORMS_SUPPORT_RELEASEPOINTS_H
