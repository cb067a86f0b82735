// Costs count instructions on whole vectors, of which a core runs about two in
// a cycle.

#ifndef BRAID_TRANSFORMS_OPTIMIZE_COSTS_H
#define BRAID_TRANSFORMS_OPTIMIZE_COSTS_H

#include "mlir/IR/Operation.h"

namespace mlir::braid::optimize {

constexpr double instructionsPerCycle = 2;

/// The cost of a scalar op, without its regions, when it runs on `lanes` lanes.
double getCost(Operation *op, int64_t lanes, bool fastMath);

/// Takes a dynamic size for a moderately large one.
int64_t guessSize(int64_t size);
double guessProduct(ArrayRef<int64_t> sizes);

/// A parallel loop of up to this many iterations is unrolled completely.
constexpr int64_t maxShortLoop = 4;

} // namespace mlir::braid::optimize

#endif // BRAID_TRANSFORMS_OPTIMIZE_COSTS_H
