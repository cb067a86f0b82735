// Decides where the stream of each token ends, so that each is destroyed once.

#ifndef BRAID_TRANSFORMS_GPU_OWNERSHIP_H
#define BRAID_TRANSFORMS_GPU_OWNERSHIP_H

#include "mlir/IR/Builders.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

namespace mlir::braid::gpu_detail {

/// On every path, a token meets exactly one move or one drop.
struct Ownership {
  struct Drop {
    Value token;
    OpBuilder::InsertPoint point;
  };

  /// The uses that take the stream over. Any other use only borrows it.
  DenseSet<OpOperand *> moves;
  /// Where a token dies without a use that takes it.
  SmallVector<Drop> drops;
  /// For an op that runs on a stream of the caller's, the operand that has it.
  /// Such a stream is never moved or destroyed.
  DenseMap<Operation *, OpOperand *> borrowed;
};

/// Gives each task and each edge separate tokens, and then decides.
Ownership assignOwnership(FunctionOpInterface function);

} // namespace mlir::braid::gpu_detail

#endif // BRAID_TRANSFORMS_GPU_OWNERSHIP_H
