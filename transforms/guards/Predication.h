// Makes the ops after a check run only if it has succeeded.

#ifndef BRAID_TRANSFORMS_GUARDS_PREDICATION_H
#define BRAID_TRANSFORMS_GUARDS_PREDICATION_H

#include "Outcomes.h"

namespace mlir::braid::guards {

/// Serves one guard, whose ops it must be given in the order in which they run.
class Predicator {
public:
  explicit Predicator(Value zero) : zero(zero) {}

  /// Notes ops that need no branch, since nothing before them can fail.
  void keepUnconditional(Block::iterator begin, Block::iterator end);

  /// Makes the ops from `begin` to `end` run only if `before` is a success.
  /// `within` is their outcome. Returns the outcome of both.
  Outcome skipOnFailure(Block::iterator begin, Block::iterator end,
                        const Outcome &before, const Outcome &within);

private:
  bool holdsLastUse(Value tensor, Operation *branch);

  /// The ops that the lowering has passed.
  DenseSet<Operation *> finished;
  Value zero;
};

} // namespace mlir::braid::guards

#endif // BRAID_TRANSFORMS_GUARDS_PREDICATION_H
