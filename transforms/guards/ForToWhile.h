// An `scf.for` cannot end early, so one that may fail becomes an `scf.while`.

#ifndef BRAID_TRANSFORMS_GUARDS_FORTOWHILE_H
#define BRAID_TRANSFORMS_GUARDS_FORTOWHILE_H

#include "mlir/IR/Operation.h"

namespace mlir::braid::guards {

struct ConvertedLoop {
  Operation *op;
  /// The body takes stack memory, which only an `scf.for` frees by itself.
  bool needsStackScope;
};

/// Replaces an `scf.for` by an `scf.while`.
ConvertedLoop convertToWhile(Operation *loop);

/// Makes `block` free its stack memory when it ends.
void wrapInStackScope(Block &block);

} // namespace mlir::braid::guards

#endif // BRAID_TRANSFORMS_GUARDS_FORTOWHILE_H
