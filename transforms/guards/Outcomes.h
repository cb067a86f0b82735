// The status and the values of a failed check, and the ops that test them.

#ifndef BRAID_TRANSFORMS_GUARDS_OUTCOMES_H
#define BRAID_TRANSFORMS_GUARDS_OUTCOMES_H

#include "mlir/Dialect/SCF/IR/SCF.h"

namespace mlir::braid::guards {

/// How the code so far has gone. The status is null if it cannot have failed.
struct Outcome {
  Value status;
  /// The guard's values, which mean something only if the status is not zero.
  SmallVector<Value, 2> values;
};

inline bool isTensor(Value value) { return isa<TensorType>(value.getType()); }

inline bool isInside(Value value, Operation *op) {
  return op->isAncestor(value.getParentRegion()->getParentOp());
}

/// Builds `status == zero`.
Value createIsSuccess(OpBuilder &builder, Value status, Value zero);

/// Builds `if condition { body; yield firsts } else { yield seconds }`, where a
/// null stands for a placeholder.
scf::IfOp createBranch(OpBuilder builder, Value condition,
                       ArrayRef<std::pair<Value, Value>> slots,
                       Block *body = nullptr);

} // namespace mlir::braid::guards

#endif // BRAID_TRANSFORMS_GUARDS_OUTCOMES_H
