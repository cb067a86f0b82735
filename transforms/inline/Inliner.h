#ifndef BRAID_TRANSFORMS_INLINE_INLINER_H
#define BRAID_TRANSFORMS_INLINE_INLINER_H

#include "braid/transforms/inline/Planner.h"
#include "braid/transforms/inline/Report.h"

namespace mlir::braid::inlining {

/// Simplifies callable ops, none of which contains another.
using SimplifyFn = function_ref<LogicalResult(ArrayRef<Operation *>)>;

/// Inlines the calls of `graph` and erases the functions left unused. Fails
/// only if `simplify` does.
LogicalResult inlineCalls(CallGraph &graph, const Limits &limits,
                          InlinePolicy policy, SimplifyFn simplify,
                          Report &report);

} // namespace mlir::braid::inlining

#endif // BRAID_TRANSFORMS_INLINE_INLINER_H
