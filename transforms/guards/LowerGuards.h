#ifndef BRAID_TRANSFORMS_GUARDS_LOWERGUARDS_H
#define BRAID_TRANSFORMS_GUARDS_LOWERGUARDS_H

#include "mlir/IR/Builders.h"

namespace mlir::braid::guards {

/// Replaces every guard inside `root`.
void lowerGuards(Operation *root);

/// Builds some value of `type`, for a path on which nothing will look at it.
Value createFiller(OpBuilder &builder, Location loc, Type type);

/// Follows a tensor made inside `scope` back to the one outside of which it is
/// probably the next version. Returns null if there is none.
Value findEarlierVersion(Value tensor, Operation *scope);

struct ConvertedLoop {
  Operation *op;
  /// The body takes stack memory, which only an `scf.for` frees by itself.
  bool needsStackScope;
};

/// Replaces an `scf.for` by an `scf.while`.
ConvertedLoop convertToWhile(Operation *loop);

/// Makes `block` free its stack memory when it ends.
void wrapInStackScope(Block &block);

/// Gives each affine op in `guard` its own copy of the index arithmetic that it
/// uses, since a symbol stops being one when it passes through a branch.
void localizeAffineOperands(Operation *guard);

} // namespace mlir::braid::guards

#endif // BRAID_TRANSFORMS_GUARDS_LOWERGUARDS_H
