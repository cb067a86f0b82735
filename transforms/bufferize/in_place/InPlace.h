#ifndef BRAID_TRANSFORMS_BUFFERIZE_IN_PLACE_INPLACE_H
#define BRAID_TRANSFORMS_BUFFERIZE_IN_PLACE_INPLACE_H

#include "braid/transforms/bufferize/analysis/Functions.h"

namespace mlir::braid::bufferize {

/// The second stage. It puts a `copy` or a `fresh` before each write that would
/// destroy what is still needed. Afterwards each op may write the buffers of
/// its operands as it likes, so a tensor stands for a buffer rather than a
/// value. Prints each plan to `plans`, if that is given.
LogicalResult placeWrites(Functions &functions, raw_ostream *plans = nullptr);

} // namespace mlir::braid::bufferize

#endif // BRAID_TRANSFORMS_BUFFERIZE_IN_PLACE_INPLACE_H
