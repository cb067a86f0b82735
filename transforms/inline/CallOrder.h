#ifndef BRAID_TRANSFORMS_INLINE_CALLORDER_H
#define BRAID_TRANSFORMS_INLINE_CALLORDER_H

#include "braid/transforms/inline/CallGraph.h"

#include <vector>

namespace mlir::braid::inlining {

/// Two orders of the functions that have a body.
struct CallOrder {
  /// Callers before their callees, as far as cycles allow.
  std::vector<Function *> topDown;
  /// Each function is in a higher level than every callee that it may copy, so
  /// the functions of one level are independent.
  std::vector<SmallVector<Function *, 1>> levels;
};

/// Orders the functions, and sets their `frequency`, `mayRecur` and
/// `cutsCycle`. A function that cuts a cycle goes on doing so for as long as it
/// is in one, or else each iteration would unroll the cycle from a new place.
/// Cycles are first cut at the functions that cost more than `largeCost`.
CallOrder orderCalls(CallGraph &graph, uint64_t largeCost);

} // namespace mlir::braid::inlining

#endif // BRAID_TRANSFORMS_INLINE_CALLORDER_H
