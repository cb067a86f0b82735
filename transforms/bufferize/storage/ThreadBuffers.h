#ifndef BRAID_TRANSFORMS_BUFFERIZE_STORAGE_THREADBUFFERS_H
#define BRAID_TRANSFORMS_BUFFERIZE_STORAGE_THREADBUFFERS_H

#include "braid/transforms/bufferize/analysis/Functions.h"

namespace mlir::braid::bufferize {

/// The threads of an `scf.forall` cannot share a spare. So where a loop runs
/// one, this gives their temporaries a part each of one buffer from before it,
/// which the loop can then reuse like any other.
void gatherThreadBuffers(const Function &function,
                         const BufferizeOptions &options);

} // namespace mlir::braid::bufferize

#endif // BRAID_TRANSFORMS_BUFFERIZE_STORAGE_THREADBUFFERS_H
