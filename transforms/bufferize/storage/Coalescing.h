#ifndef BRAID_TRANSFORMS_BUFFERIZE_STORAGE_COALESCING_H
#define BRAID_TRANSFORMS_BUFFERIZE_STORAGE_COALESCING_H

#include "mlir/IR/Operation.h"

namespace mlir::braid::bufferize {

/// Where one of `frees` is soon followed by an allocation of its type, keeps
/// the buffer for that instead, if the block then never holds more than it did.
void coalesceAllocations(ArrayRef<Operation *> frees);

} // namespace mlir::braid::bufferize

#endif // BRAID_TRANSFORMS_BUFFERIZE_STORAGE_COALESCING_H
