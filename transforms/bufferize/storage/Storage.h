#ifndef BRAID_TRANSFORMS_BUFFERIZE_STORAGE_STORAGE_H
#define BRAID_TRANSFORMS_BUFFERIZE_STORAGE_STORAGE_H

#include "braid/transforms/bufferize/analysis/Functions.h"

namespace mlir::braid::bufferize {

/// The fourth stage. It makes allocations reuse those that have died, and frees
/// each once. Prints each plan to `plans`, if that is given.
LogicalResult placeBuffers(Functions &functions, raw_ostream *plans = nullptr);

} // namespace mlir::braid::bufferize

#endif // BRAID_TRANSFORMS_BUFFERIZE_STORAGE_STORAGE_H
