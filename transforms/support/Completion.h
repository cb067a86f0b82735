#ifndef BRAID_TRANSFORMS_SUPPORT_COMPLETION_H
#define BRAID_TRANSFORMS_SUPPORT_COMPLETION_H

#include "mlir/IR/Operation.h"

namespace mlir::braid {

/// Whether the work of `op` may go on after `op`: it is a task, an `async.call`
/// or a GPU op that returns a token.
bool isAsynchronous(Operation *op);

/// Whether `value` is a token of a task or of a GPU op.
bool isToken(Value value);

/// Finds where asynchronous work is sure to be complete. Each block is read
/// once, at the first question about it.
class Completion {
public:
  /// The first op in the block of `op` after which its work is complete. Null
  /// if the work may outlive the block, or `op` is not asynchronous.
  Operation *findEnd(Operation *op);

  /// As `findEnd`, but also follows the token of `op` out of the branches and
  /// loops that lie within `limit`. The end then covers every run of `op`.
  Operation *findEndWithin(Operation *op, Region *limit);

  /// As `findEnd`, but null unless `op` is a task.
  Operation *findTaskEnd(Operation *op);

private:
  /// The op that waits for a token. If it is a terminator, it only passes the
  /// wait on, through `exit`.
  struct Wait {
    Operation *op = nullptr;
    OpOperand *exit = nullptr;
  };

  void search(Block &block);
  Wait findWait(Operation *op);
  Wait follow(Operation *flow, OpOperand &edge);

  /// For the results and arguments of the searched blocks.
  DenseMap<Value, Wait> waits;
  DenseSet<Block *> searched;
  /// Where the tokens arrive that the followed branches and loops pass on.
  DenseMap<OpOperand *, SmallVector<Value, 2>> targets;
  DenseSet<Operation *> followed;
};

} // namespace mlir::braid

#endif // BRAID_TRANSFORMS_SUPPORT_COMPLETION_H
