#ifndef BRAID_TRANSFORMS_BUFFERIZE_IN_PLACE_UPDATES_H
#define BRAID_TRANSFORMS_BUFFERIZE_IN_PLACE_UPDATES_H

#include "braid/transforms/bufferize/analysis/Lifetimes.h"
#include "braid/transforms/bufferize/analysis/Semantics.h"

namespace mlir::braid::bufferize {

/// The values whose buffer a later op, as their last use, wants to write.
struct Updates {
  Updates(const Function &function, const Semantics &semantics,
          const Lifetimes &lifetimes);

  /// The op needs the old contents. Only these are worth a copy where control
  /// flow merges; the others may share.
  DenseSet<Value> updated;
  /// The op overwrites it, and could as well take a new buffer.
  DenseSet<Value> overwritten;
};

} // namespace mlir::braid::bufferize

#endif // BRAID_TRANSFORMS_BUFFERIZE_IN_PLACE_UPDATES_H
