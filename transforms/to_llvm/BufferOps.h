#ifndef BRAID_TRANSFORMS_TO_LLVM_BUFFEROPS_H
#define BRAID_TRANSFORMS_TO_LLVM_BUFFEROPS_H

#include "mlir/Pass/Pass.h"

namespace mlir::braid {

/// Lowers the buffer ops that upstream lowers slowly or not at all: ranked
/// copies, and the scopes of stack memory.
std::unique_ptr<Pass> createLowerBufferOpsPass();

} // namespace mlir::braid

#endif // BRAID_TRANSFORMS_TO_LLVM_BUFFEROPS_H
