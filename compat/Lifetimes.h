#ifndef BRAID_COMPAT_LIFETIMES_H
#define BRAID_COMPAT_LIFETIMES_H

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "llvm/Config/llvm-config.h"

namespace mlir::braid::compat {

/// Marks where the life of a whole stack slot starts or ends.
template <typename MarkerOp>
void createLifetimeMarker(OpBuilder &builder, Value slot) {
#if LLVM_VERSION_MAJOR >= 22
  MarkerOp::create(builder, slot.getLoc(), slot);
#else
  MarkerOp::create(builder, slot.getLoc(), /*size=*/-1, slot);
#endif
}

} // namespace mlir::braid::compat

#endif // BRAID_COMPAT_LIFETIMES_H
