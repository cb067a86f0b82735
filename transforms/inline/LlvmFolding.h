// The LLVM dialect leaves folding to LLVM. The inliner cannot wait for that: a
// branch that a constant argument decides would count toward a callee's cost.

#ifndef BRAID_TRANSFORMS_INLINE_LLVMFOLDING_H
#define BRAID_TRANSFORMS_INLINE_LLVMFOLDING_H

#include "mlir/IR/PatternMatch.h"

#include <optional>

namespace mlir::braid::inlining {

/// Returns the result of an integer op of the LLVM dialect, or null. An operand
/// that is not constant is null.
Attribute evaluateLlvmOp(Operation *op, ArrayRef<Attribute> operands);

/// Returns the index of the successor that an LLVM branch is known to take.
std::optional<unsigned> findLlvmSuccessor(Operation *branch,
                                          ArrayRef<Attribute> operands);

void populateLlvmFoldingPatterns(RewritePatternSet &patterns);

} // namespace mlir::braid::inlining

#endif // BRAID_TRANSFORMS_INLINE_LLVMFOLDING_H
