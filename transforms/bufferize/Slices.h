// What can be known of the parts of a tensor that slices cover.

#ifndef BRAID_TRANSFORMS_BUFFERIZE_SLICES_H
#define BRAID_TRANSFORMS_BUFFERIZE_SLICES_H

#include "mlir/IR/Operation.h"

namespace mlir::braid::bufferize {

/// The operands of `tensor.insert_slice` or its parallel form.
struct Insertion {
  OpOperand *source, *dest;
};
std::optional<Insertion> matchInsertion(Operation *op);

/// The block of an insertion, or of the terminator around a parallel one.
Block *getInsertionBlock(Operation *insertion);

/// Whether two slices of one tensor are sure to have no element in common.
bool areDisjointSlices(Operation *a, Operation *b);

/// Whether `insertion` writes the very part that `extraction` reads, given one
/// tensor.
bool isInverse(Operation *extraction, Operation *insertion);

/// Whether `op` shows the elements of its first operand in the same order.
bool isReshape(Operation *op);

/// Whether two memrefs of one shape are sure to be the same slice of a third.
bool areSameSlice(Value a, Value b);

/// Repeats each extraction in the nested blocks that insert its part again, so
/// that the two can be paired.
void sinkExtractions(Operation *function);

/// Pairs each insertion with an earlier extraction, in its block, of the very
/// part that it overwrites. The map leads from either op to the other.
DenseMap<Operation *, Operation *> findSlicePairs(Operation *function);

} // namespace mlir::braid::bufferize

#endif // BRAID_TRANSFORMS_BUFFERIZE_SLICES_H
