#ifndef BRAID_TRANSFORMS_INLINE_SPECIALIZER_H
#define BRAID_TRANSFORMS_INLINE_SPECIALIZER_H

#include "braid/transforms/inline/Planner.h"
#include "braid/transforms/inline/Report.h"

namespace mlir::braid::inlining {

/// Makes copies of functions for the constant arguments of calls that stay, and
/// redirects those calls. A copy has the signature of its original, and is left
/// for the simplifier to fold. Returns the copies.
SmallVector<Function *> specializeCalls(CallGraph &graph,
                                        const InlinerInterface &hooks,
                                        const Planner &planner, Report &report);

} // namespace mlir::braid::inlining

#endif // BRAID_TRANSFORMS_INLINE_SPECIALIZER_H
