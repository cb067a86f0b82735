#ifndef BRAID_TOOLS_COMPILE_WRAPPERS_H
#define BRAID_TOOLS_COMPILE_WRAPPERS_H

#include "braid/tools/compile/CInterface.h"
#include "llvm/IR/Module.h"

namespace mlir::braid {

/// Defines `function` in `code`. With `threads`, it runs in the runtime's
/// scheduler, on that many or for 0 on all cores, and waits for its tasks.
LogicalResult defineWrapper(llvm::Module &code, const CFunction &function,
                            std::optional<unsigned> threads);

} // namespace mlir::braid

#endif // BRAID_TOOLS_COMPILE_WRAPPERS_H
