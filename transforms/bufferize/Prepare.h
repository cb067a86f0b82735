// The steps that bring a function into the form that the analyses expect. None
// of them changes what it computes.

#ifndef BRAID_TRANSFORMS_BUFFERIZE_PREPARE_H
#define BRAID_TRANSFORMS_BUFFERIZE_PREPARE_H

#include "MixedIR.h"
#include "Semantics.h"

namespace mlir::braid::bufferize {

/// Reports each op that has tensors but cannot be bufferized.
LogicalResult verifyBufferizable(Operation *module);

/// Spells a choice between tensors as a branch, a masked write as one op, a
/// concatenation as insertions and poison as an empty tensor, gives branches
/// all their regions, awaits the tasks that only a branch awaits, and drops
/// what only concerns frees.
void normalizeControlFlow(Operation *function);

/// Gives each write the best destination that it can have: its own empty
/// tensor, or the slice that its result is inserted into.
void chooseDestinations(Function &function, const Semantics &semantics);

/// Marks where a buffer changes hands because lifetimes are not nested there:
/// at calls, between blocks, at tasks that outlive their block, and at memrefs
/// of the program's own.
LogicalResult markHandovers(Function &function, const Semantics &semantics,
                            KeptMemRefs &kept);

} // namespace mlir::braid::bufferize

#endif // BRAID_TRANSFORMS_BUFFERIZE_PREPARE_H
