#ifndef BRAID_TRANSFORMS_KERNELS_LOOPNEST_H
#define BRAID_TRANSFORMS_KERNELS_LOOPNEST_H

#include "Vectorizer.h"

namespace mlir::braid::kernels {

/// Emits the loops of a kernel on buffers, at the start of a function. If it
/// has a loop for threads, `steps` has the first of its steps to run and the
/// one after the last.
void emitLoopNest(LaneBuilder &builder, const Kernel &kernel,
                  const Schedule &schedule, const Environment &environment,
                  ValueRange steps);

} // namespace mlir::braid::kernels

#endif // BRAID_TRANSFORMS_KERNELS_LOOPNEST_H
