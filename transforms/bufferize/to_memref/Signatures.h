#ifndef BRAID_TRANSFORMS_BUFFERIZE_TO_MEMREF_SIGNATURES_H
#define BRAID_TRANSFORMS_BUFFERIZE_TO_MEMREF_SIGNATURES_H

#include "braid/transforms/bufferize/analysis/BufferTypes.h"

namespace mlir::braid::bufferize {

/// Gives `function` a type with memrefs, and leaves its body as it is. The
/// results of an internal function change again with its body. `strided` is
/// needed only for such a function.
void convertSignature(Function &function, BufferTypes &types,
                      const BufferizeOptions &options,
                      const DenseSet<Value> &strided);

/// Makes what the converted body of `function` returns fit its signature. A
/// result that was to stay in an argument may be given after all; returns the
/// numbers of those.
SmallVector<unsigned> fitResults(Function &function);

} // namespace mlir::braid::bufferize

#endif // BRAID_TRANSFORMS_BUFFERIZE_TO_MEMREF_SIGNATURES_H
