#include "braid/transforms/simplify/Rules.h"
#include "braid/transforms/simplify/Shapes.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/Interfaces/ViewLikeInterface.h"

using namespace mlir;
using namespace mlir::braid::simplify;

/// The type of `value` before its cast, or null if it has no ranked one.
static MemRefType getUncastType(Value value) {
  auto cast = value.getDefiningOp<memref::CastOp>();
  return cast ? dyn_cast<MemRefType>(cast.getSource().getType()) : nullptr;
}

/// Casts that disagree, as under a test of the rank, would become invalid.
static bool castsAgree(Operation *op) {
  Value source = op->getOperand(0);
  while (MemRefType type = getUncastType(source)) {
    if (type != op->getResult(0).getType() &&
        !memref::CastOp::areCastCompatible(type, op->getResultTypes()))
      return false;
    source = source.getDefiningOp()->getOperand(0);
  }
  return true;
}

/// It crashes on a source that is not contiguous, in code that never runs, and
/// makes static the product of zero and a dynamic size.
static bool castSourceIsCollapsible(Operation *op) {
  auto collapse = cast<memref::CollapseShapeOp>(op);
  MemRefType type = getUncastType(collapse.getSrc());
  return type && !llvm::is_contained(type.getShape(), 0) &&
         memref::CollapseShapeOp::isGuaranteedCollapsible(
             type, collapse.getReassociationIndices());
}

/// A copy between unequal sizes, in code that never runs, would become invalid.
static bool copiedShapesAgree(Operation *op) {
  return llvm::all_of(op->getOperandTypes(), llvm::IsaPred<MemRefType>) &&
         succeeded(verifyCompatibleShape(getKnownShape(op->getOperand(0)),
                                         getKnownShape(op->getOperand(1))));
}

/// It returns another operand of a view whose type and sizes do not line up.
static bool viewSizesMatchType(Operation *op) {
  Operation *view = op->getOperand(0).getDefiningOp();
  if (auto cast = dyn_cast_if_present<memref::ReinterpretCastOp>(view))
    return cast.getStaticSizes() == cast.getType().getShape();
  return !isa_and_present<memref::SubViewOp>(view) ||
         dropsAllUnitSizesOrNone(view);
}

/// It takes equal types for equal layouts, although dynamic ones may differ.
static bool hasStaticLayoutOrDynamicShape(Operation *op) {
  auto type = cast<MemRefType>(op->getResult(0).getType());
  auto [strides, offset] = type.getStridesAndOffset();
  return !type.hasStaticShape() ||
         (ShapedType::isStatic(offset) && ShapedType::isStaticShape(strides));
}

/// Static sizes may put a subview out of bounds, such as an empty one at the
/// end.
static bool fitsCastSource(Operation *op) {
  auto view = cast<memref::SubViewOp>(op);
  return dropsAllUnitSizesOrNone(op) &&
         verifyInBoundsSlice(getKnownShape(view.getSource()),
                             view.getStaticOffsets(), view.getStaticSizes(),
                             view.getStaticStrides())
             .isValid;
}

/// It takes a reversed view for its source if the layout is an affine map.
static bool hasUnitStrides(Operation *op) {
  return cast<memref::SubViewOp>(op).hasUnitStride();
}

// Left out:
// - SimplifyDeadAlloc of `memref.realloc` leaks the source.
// - DimOfMemRefReshape hoists a load out of the condition on its index.
// - What concerns ops that bufferization does not make, such as `memref.view`.
ArrayRef<Rule> braid::simplify::getMemRefRules() {
  static constexpr Rule rules[] = {
      {"memref.alloc", "SimplifyAllocConst"},
      {"memref.alloc", "SimplifyDeadAlloc"},
      {"memref.alloca", "SimplifyAllocConst"},
      {"memref.alloca", "SimplifyDeadAlloc"},
      {"memref.alloca_scope", "AllocaScopeInliner"},
      {"memref.cast", folder, castsAgree},
      {"memref.collapse_shape", "CollapseShapeOpMemRefCastFolder",
       castSourceIsCollapsible},
      {"memref.collapse_shape", "ComposeCollapseOfExpandOp"},
      {"memref.collapse_shape", "ComposeReassociativeReshapeOps"},
      {"memref.collapse_shape", folder},
      {"memref.copy", "FoldEmptyCopy"},
      {"memref.copy", "FoldSelfCopy"},
      {"memref.copy", folder, copiedShapesAgree},
      {"memref.dealloc", folder},
      {"memref.dim", folder, viewSizesMatchType},
      {"memref.expand_shape", "ComposeExpandOfCollapseOp", hasNoZeroSize},
      {"memref.expand_shape", "ComposeReassociativeReshapeOps"},
      {"memref.expand_shape", folder, hasNoZeroSize},
      {"memref.extract_strided_metadata", folder},
      {"memref.load", folder},
      {"memref.rank", folder},
      {"memref.reinterpret_cast",
       "ReinterpretCastOpExtractStridedMetadataFolder"},
      {"memref.reinterpret_cast", folder, hasStaticLayoutOrDynamicShape},
      {"memref.store", folder},
      {"memref.subview", "OpWithOffsetSizesAndStridesConstantArgumentFolder",
       dropsAllUnitSizesOrNone},
      {"memref.subview", "SubViewOpMemRefCastFolder", fitsCastSource},
      {"memref.subview", "TrivialSubViewOpFolder"},
      {"memref.subview", folder, hasUnitStrides},
  };
  return rules;
}
