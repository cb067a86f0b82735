#ifndef BRAID_COMPAT_FILL_H
#define BRAID_COMPAT_FILL_H

#include "llvm/Config/llvm-config.h"

namespace mlir::braid::compat {

/// Whether `linalg.fill` takes a value of another type than its elements.
constexpr bool fillConverts = LLVM_VERSION_MAJOR < 22;

} // namespace mlir::braid::compat

#endif // BRAID_COMPAT_FILL_H
