#ifndef BRAID_TRANSFORMS_BUFFERIZE_PREPARE_PREPARE_H
#define BRAID_TRANSFORMS_BUFFERIZE_PREPARE_PREPARE_H

#include "braid/transforms/bufferize/analysis/Functions.h"

namespace mlir::braid::bufferize {

/// The first stage. It refuses what cannot be bufferized and chooses the
/// convention of each function. Afterwards every write names its destination,
/// and a buffer changes its owner only at a `give` or a `take`.
FailureOr<Functions> prepare(Operation *module,
                             const BufferizeOptions &options);

/// Marks as writable the unmarked tensor arguments of a public function.
void markWritableArguments(FunctionOpInterface function);

} // namespace mlir::braid::bufferize

#endif // BRAID_TRANSFORMS_BUFFERIZE_PREPARE_PREPARE_H
