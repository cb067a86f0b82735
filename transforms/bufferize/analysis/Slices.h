// The ops that take slices of tensors and put them back.

#ifndef BRAID_TRANSFORMS_BUFFERIZE_ANALYSIS_SLICES_H
#define BRAID_TRANSFORMS_BUFFERIZE_ANALYSIS_SLICES_H

#include "mlir/IR/Operation.h"

namespace mlir::braid::bufferize {

/// The operands of `tensor.insert_slice` or its parallel form.
struct Insertion {
  OpOperand *source, *dest;
};
std::optional<Insertion> matchInsertion(Operation *op);

/// The block of an insertion, or of the terminator around a parallel one.
Block *getInsertionBlock(Operation *insertion);

/// Whether `insertion` writes the very part that `extraction` reads, given one
/// tensor.
bool isInverse(Operation *extraction, Operation *insertion);

/// Whether `op` shows the elements of its first operand in the same order.
bool isReshape(Operation *op);

} // namespace mlir::braid::bufferize

#endif // BRAID_TRANSFORMS_BUFFERIZE_ANALYSIS_SLICES_H
