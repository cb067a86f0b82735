#ifndef BRAID_TRANSFORMS_BUFFERIZE_PREPARE_ARGUMENTS_H
#define BRAID_TRANSFORMS_BUFFERIZE_PREPARE_ARGUMENTS_H

#include "braid/transforms/bufferize/analysis/Functions.h"

namespace mlir::braid::bufferize {

/// Makes a function take over the tensors that it cannot well borrow: those
/// that a recursive function updates, and those that an `async.func` uses after
/// its call has returned. If not all callers are known, the latter copies them.
LogicalResult handOverArguments(const FunctionGraph &graph,
                                Functions &functions);

} // namespace mlir::braid::bufferize

#endif // BRAID_TRANSFORMS_BUFFERIZE_PREPARE_ARGUMENTS_H
