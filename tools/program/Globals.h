#ifndef BRAID_TOOLS_PROGRAM_GLOBALS_H
#define BRAID_TOOLS_PROGRAM_GLOBALS_H

#include "mlir/IR/BuiltinOps.h"

namespace mlir::braid {

/// Reports the largest constant or global of a program on buffers, if they
/// cannot all be compiled in the memory that this process may have. A splat is
/// short in MLIR, but LLVM writes out each element.
LogicalResult checkGlobalsFit(ModuleOp module);

} // namespace mlir::braid

#endif // BRAID_TOOLS_PROGRAM_GLOBALS_H
