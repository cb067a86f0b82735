#ifndef BRAID_TRANSFORMS_BUFFERIZE_STORAGE_SCRATCH_H
#define BRAID_TRANSFORMS_BUFFERIZE_STORAGE_SCRATCH_H

#include "braid/transforms/bufferize/analysis/Functions.h"
#include "braid/transforms/bufferize/ir/Ops.h"

namespace mlir::braid::bufferize {

/// Whether `op` has a static size and nothing needs to know which allocation it
/// is, so that a part of another can stand for it.
bool isScratch(AllocOp op);

/// For a buffer that `isScratch`.
uint64_t getElementBytes(AllocOp op);

/// A loop keeps spares for each type. Where that would raise its peak, this
/// packs its temporaries into one buffer of bytes from before the loop.
void shareScratch(const Function &function, const BufferizeOptions &options);

} // namespace mlir::braid::bufferize

#endif // BRAID_TRANSFORMS_BUFFERIZE_STORAGE_SCRATCH_H
