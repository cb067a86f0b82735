// Small functions that a library defines for itself, so as to need no other.

#ifndef BRAID_TOOLS_COMPILE_SUPPORT_H
#define BRAID_TOOLS_COMPILE_SUPPORT_H

#include "llvm/IR/Module.h"

namespace mlir::braid {

/// If `code` needs the runtime only to report errors, gives it its own way to.
/// Returns whether it still needs the runtime.
bool dropRuntimeIfUnneeded(llvm::Module &code);

/// The code generator may call functions that round to `bf16`, which the system
/// has only from GCC 13 on. This defines them, if `code` has that type.
void defineBFloatConversions(llvm::Module &code);

} // namespace mlir::braid

#endif // BRAID_TOOLS_COMPILE_SUPPORT_H
