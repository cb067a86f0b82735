// Preconditions on shapes that the rules of several dialects share.
//
// Many rewrites move a static size into an op. If the op can only run with
// other sizes, as in a branch that is never taken, it then no longer verifies.

#ifndef BRAID_TRANSFORMS_SIMPLIFY_SHAPES_H
#define BRAID_TRANSFORMS_SIMPLIFY_SHAPES_H

#include "mlir/IR/Value.h"

namespace mlir::braid::simplify {

using Shape = SmallVector<int64_t, 4>;

/// The sizes of a ranked value that its type, or the source of the cast that
/// defines it, gives.
Shape getKnownShape(Value value);

/// Whether the known sizes of a structured op's operands agree with its
/// indexing maps, if `cast` of one of its results also applies to the init.
/// True for any other op.
bool fitsLoops(Operation *op, Operation *cast);
inline bool fitsLoops(Operation *op) { return fitsLoops(op, nullptr); }

/// Whether a slice drops all of its unit sizes or none. Otherwise upstream
/// guesses which, and may transpose the slice:
/// https://github.com/llvm/llvm-project/pull/178118
/// https://github.com/llvm/llvm-project/pull/217361
bool dropsAllUnitSizesOrNone(Operation *slice);

/// Whether no static size of a reshape's source and result is zero. Beside a
/// zero, the number of elements does not determine a dynamic size.
bool hasNoZeroSize(Operation *reshape);

} // namespace mlir::braid::simplify

#endif // BRAID_TRANSFORMS_SIMPLIFY_SHAPES_H
