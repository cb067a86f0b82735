// LLVM wants a `DISubprogram` of its own for each function, but a function that
// a pass makes from another inherits that one's with its location.

#ifndef BRAID_TRANSFORMS_SUPPORT_SUBPROGRAMS_H
#define BRAID_TRANSFORMS_SUPPORT_SUBPROGRAMS_H

#include "mlir/IR/BuiltinOps.h"

namespace mlir::braid {

/// Gives `function`, and the scopes and variables in it, a copy of its
/// subprogram, if it has one.
void renewSubprogram(Operation *function);

/// Renews the subprogram of each `llvm.func` that has that of an earlier one.
void separateSubprograms(ModuleOp module);

} // namespace mlir::braid

#endif // BRAID_TRANSFORMS_SUPPORT_SUBPROGRAMS_H
