#ifndef BRAID_TRANSFORMS_BUFFERIZE_IN_PLACE_DEMAND_H
#define BRAID_TRANSFORMS_BUFFERIZE_IN_PLACE_DEMAND_H

#include "braid/transforms/bufferize/analysis/Semantics.h"
#include "braid/transforms/bufferize/analysis/Subsets.h"

namespace mlir::braid::bufferize {

/// Answers whether the later uses of a tensor need some part of its buffer.
/// They do not if they only read other parts, or overwrite that part first. A
/// question takes bounded time, after which the answer is yes.
class Demand {
public:
  Demand(Operation *function, const Semantics &semantics, Subsets &subsets)
      : function(function), semantics(semantics), subsets(subsets) {}

  /// `value` sees `seen`, and dies in `home`. The operands of `op` do not
  /// count.
  bool isNeededAfter(Operation *op, const Subset *part, Value value,
                     const Subset *seen, Block *home);

private:
  bool isNeededBy(OpOperand &use, const Subset *seen);
  bool isNeededByAny(Value value, const Subset *seen);
  ArrayRef<OpOperand *> getUsesAfter(Value value, Operation *op);

  Operation *function;
  const Semantics &semantics;
  Subsets &subsets;

  /// The ops that use tensors, outer ones first, and each tensor's uses in that
  /// order. They are listed at the first question that needs them.
  DenseMap<Operation *, unsigned> positions;
  DenseMap<Value, SmallVector<OpOperand *, 2>> uses;

  /// Of the current question.
  Operation *writer = nullptr;
  const Subset *asked = nullptr;
  unsigned budget = 0;
};

} // namespace mlir::braid::bufferize

#endif // BRAID_TRANSFORMS_BUFFERIZE_IN_PLACE_DEMAND_H
