#ifndef BRAID_TRANSFORMS_BUFFERIZE_IN_PLACE_MATERIALIZATIONS_H
#define BRAID_TRANSFORMS_BUFFERIZE_IN_PLACE_MATERIALIZATIONS_H

#include "braid/transforms/bufferize/analysis/Semantics.h"

namespace mlir::braid::bufferize {

/// Once all copies are in the IR, refuses each `materialize_in_destination`
/// that a copy keeps from memory that the program can see. On the other ways to
/// such memory it puts a `destination` where a layout could still force a copy.
LogicalResult checkMaterializations(const Semantics &semantics);

} // namespace mlir::braid::bufferize

#endif // BRAID_TRANSFORMS_BUFFERIZE_IN_PLACE_MATERIALIZATIONS_H
