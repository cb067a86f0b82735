#ifndef BRAID_TRANSFORMS_INLINE_LEGALITY_H
#define BRAID_TRANSFORMS_INLINE_LEGALITY_H

#include "braid/transforms/inline/CallGraph.h"
#include "braid/transforms/inline/Decision.h"
#include "mlir/Transforms/InliningUtils.h"

namespace mlir::braid::inlining {

/// Whether the dialects allow a second copy of `callee`, for `call` to use.
bool mayCopy(const InlinerInterface &hooks, CallOpInterface call,
             const Function &callee);

/// Works out how `callee`'s body can take the place of `call`, or why it
/// cannot. Changes no IR, and takes time in proportion to the callee's size.
Obstacle planPlacement(const InlinerInterface &hooks, const Function &caller,
                       CallOpInterface call, const Function &callee,
                       bool movesBody, Placement &placement);

} // namespace mlir::braid::inlining

#endif // BRAID_TRANSFORMS_INLINE_LEGALITY_H
