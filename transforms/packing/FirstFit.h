// The greedy packing from which the search starts.

#ifndef BRAID_TRANSFORMS_PACKING_FIRSTFIT_H
#define BRAID_TRANSFORMS_PACKING_FIRSTFIT_H

#include "braid/transforms/packing/Problem.h"

namespace mlir::braid::packing {

/// Puts each item in the lowest gap that holds it, in near-linear time. Tries a
/// few orders, until one needs at most `goal` bytes, and returns the best.
Packing packFirstFit(const Problem &problem, uint64_t goal);

} // namespace mlir::braid::packing

#endif // BRAID_TRANSFORMS_PACKING_FIRSTFIT_H
