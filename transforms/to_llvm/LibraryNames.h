#ifndef BRAID_TRANSFORMS_TO_LLVM_LIBRARYNAMES_H
#define BRAID_TRANSFORMS_TO_LLVM_LIBRARYNAMES_H

#include "mlir/IR/BuiltinOps.h"

namespace mlir::braid {

/// Whether lowering or LLVM may call a function of the C library by this name.
bool isLibraryName(StringRef name, MLIRContext *context);

/// Renames the private functions that have the name of one in the C library.
/// They would get the calls that ops are lowered to.
LogicalResult vacateLibraryNames(ModuleOp module);

} // namespace mlir::braid

#endif // BRAID_TRANSFORMS_TO_LLVM_LIBRARYNAMES_H
