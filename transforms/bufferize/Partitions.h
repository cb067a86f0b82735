#ifndef BRAID_TRANSFORMS_BUFFERIZE_PARTITIONS_H
#define BRAID_TRANSFORMS_BUFFERIZE_PARTITIONS_H

#include "Semantics.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

namespace mlir::braid::bufferize {

/// A tensor that one block takes apart into disjoint slices, and puts together
/// again by a chain of insertions. Nothing else touches it in between.
struct Partition {
  struct Member {
    Operation *op;
    /// The first extraction of the slice. Null unless the slice is both
    /// extracted and inserted.
    Operation *lead;
  };
  /// Each in the order of the block.
  SmallVector<Member, 0> extractions, insertions;
};

/// Finds the partitions that are more than one of `pairs`, each under its first
/// extraction.
DenseMap<Operation *, Partition>
findPartitions(Operation *function, const Semantics &semantics,
               const DenseMap<Operation *, Operation *> &pairs);

/// Returns the earliest insertion from which a chain leads to `insert` without
/// writing any of its slice. That may be `insert` itself.
tensor::InsertSliceOp findChainStart(tensor::InsertSliceOp insert);

} // namespace mlir::braid::bufferize

#endif // BRAID_TRANSFORMS_BUFFERIZE_PARTITIONS_H
