#ifndef BRAID_TRANSFORMS_INLINE_INLINER_H
#define BRAID_TRANSFORMS_INLINE_INLINER_H

#include "braid/transforms/inline/Planner.h"
#include "braid/transforms/inline/Report.h"

namespace mlir::braid::inlining {

struct Simplifier {
  /// Simplifies functions, none of which contains another.
  function_ref<LogicalResult(ArrayRef<Function *>)> run;
  /// Whether that means canonicalizing each one that is isolated from above.
  bool isCanonicalizer;
};

/// Inlines the calls of `graph` and erases the functions left unused. Fails
/// only if `simplifier` does, or if `Goal::All` would pass `maxOps`.
LogicalResult inlineCalls(CallGraph &graph, const Limits &limits,
                          InlinePolicy policy, Simplifier simplifier,
                          Report &report);

} // namespace mlir::braid::inlining

#endif // BRAID_TRANSFORMS_INLINE_INLINER_H
