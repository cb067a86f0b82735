#ifndef BRAID_TRANSFORMS_INLINE_PASSES_H
#define BRAID_TRANSFORMS_INLINE_PASSES_H

#include "braid/transforms/inline/InlinePolicy.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassManager.h"

namespace mlir::braid {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "braid/transforms/inline/Passes.h.inc"

/// Creates an inliner that asks `policy` which calls are worth inlining.
std::unique_ptr<Pass> createBraidInlinePass(BraidInlinePassOptions options,
                                            InlinePolicy policy);

/// Registers the inliner interfaces of `func` and `llvm`, which upstream keeps
/// apart from those dialects.
void registerInlinerExtensions(DialectRegistry &registry);

} // namespace mlir::braid

#endif // BRAID_TRANSFORMS_INLINE_PASSES_H
