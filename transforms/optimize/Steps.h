// The steps of `--braid-optimize`, in their order. Each takes one function.

#ifndef BRAID_TRANSFORMS_OPTIMIZE_STEPS_H
#define BRAID_TRANSFORMS_OPTIMIZE_STEPS_H

#include "braid/transforms/optimize/Passes.h"

namespace mlir::braid::optimize {

/// Computes tiny tensors an element at a time, and has loops and branches carry
/// a scalar for a tensor of rank 0. Folding then removes the tensors.
void scalarize(Operation *function, const OptimizePassOptions &options);

void hoist(Operation *function, const OptimizePassOptions &options);

void fuse(Operation *function, const OptimizePassOptions &options);

/// Splits large reductions to one value, and gives each reduction its own fill.
void prepareReductions(Operation *function, const OptimizePassOptions &options);

void schedule(Operation *function, const OptimizePassOptions &options);

/// Gives an estimate of its cycles to each parallel loop that may run on
/// threads without a change in what the program does.
void markParallelLoops(Operation *function, const OptimizePassOptions &options);

} // namespace mlir::braid::optimize

#endif // BRAID_TRANSFORMS_OPTIMIZE_STEPS_H
