#ifndef BRAID_TRANSFORMS_INLINE_DIRECTCALLS_H
#define BRAID_TRANSFORMS_INLINE_DIRECTCALLS_H

#include "braid/transforms/inline/CallGraph.h"
#include "mlir/IR/PatternMatch.h"

namespace mlir::braid::inlining {

/// Turns the calls in `function` through a constant address into direct ones,
/// where the canonicalizer falls short: it leaves `llvm.call` alone, and drops
/// the attributes of `func.call_indirect`, `no_inline` among them.
void makeCallsDirect(CallGraph &graph, const Function &function);

/// Adds a pattern that goes before upstream's for `func.call_indirect`, which
/// drops the call's attributes.
void populateDirectCallPatterns(RewritePatternSet &patterns);

} // namespace mlir::braid::inlining

#endif // BRAID_TRANSFORMS_INLINE_DIRECTCALLS_H
