// The steps of `--braid-to-llvm` that take the place of upstream's passes.
//
// Those passes fold every op that they meet, and some of the folders of
// `memref` and `vector` are wrong. These steps apply the same patterns, and
// fold only what `--braid-canonicalize` would.

#ifndef BRAID_TRANSFORMS_TO_LLVM_STEPS_H
#define BRAID_TRANSFORMS_TO_LLVM_STEPS_H

#include "mlir/IR/BuiltinOps.h"

namespace mlir {
class RewritePatternSet;

namespace braid {

/// Adds the dialects whose ops the steps create.
void getStepDialects(DialectRegistry &registry);

Value createIndex(OpBuilder &builder, Location loc, int64_t value);

/// Converts the ops that `isSource` accepts, and leaves those that no pattern
/// matches. No other op is folded.
LogicalResult convertOps(ModuleOp module, RewritePatternSet patterns,
                         function_ref<bool(Operation *)> isSource);

/// A conversion tries the folder of each op before any pattern. Behind a cast
/// to their own type, the operands give it nothing to work with.
void hideOperands(Operation *op);

/// Expands the ops that hide allocations, copies, frees or views, and `affine`.
LogicalResult expandOps(ModuleOp module);

/// Casts to the default memory space the buffers that go to `free` or to the
/// array runtime. On the host, all spaces are one memory.
LogicalResult castMemorySpaces(ModuleOp module);

/// Computes the descriptor of each ranked view. Its users then see only a cast.
LogicalResult lowerViews(ModuleOp module);

/// Makes loops of `linalg` ops.
LogicalResult lowerLinalg(ModuleOp module);

/// Expands complex arithmetic into that of its parts.
LogicalResult expandComplex(ModuleOp module);

/// Turns `math` ops into LLVM's intrinsics.
LogicalResult lowerMath(ModuleOp module);

/// Makes vector ops load and store each element in the size that it has in a
/// memref, such as a byte for `i1`. LLVM packs the elements of a vector.
void widenVectorAccesses(ModuleOp module);

/// Adds patterns for the forms of vector ops that upstream lowers wrongly or
/// not at all.
void populateVectorExpansions(RewritePatternSet &patterns);

/// Adds patterns that keep the mask of a transfer in line with its vector while
/// upstream's patterns simplify the permutation map.
void populateMaskedTransferPatterns(RewritePatternSet &patterns);

/// Lowers `vector` to the LLVM dialect, and folds all other ops.
LogicalResult lowerVectors(ModuleOp module);

/// Upstream lowers an `scf.index_switch` through 32 bits. This makes that
/// right.
LogicalResult narrowSwitches(ModuleOp module);

/// Rewrites the constants that the translation to LLVM IR would get wrong.
LogicalResult keepNegativeZeros(ModuleOp module);

} // namespace braid
} // namespace mlir

#endif // BRAID_TRANSFORMS_TO_LLVM_STEPS_H
