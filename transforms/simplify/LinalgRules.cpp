#include "braid/transforms/simplify/Rules.h"
#include "braid/transforms/simplify/Shapes.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/IR/Matchers.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/Interfaces/ViewLikeInterface.h"

using namespace mlir;
using namespace mlir::braid::simplify;

/// It drops the conversion that a copy makes, or its signedness.
static bool keepsElementType(Operation *op) {
  return getElementTypeOrSelf(op->getOperand(0)) ==
         getElementTypeOrSelf(op->getOperand(1));
}

/// It drops the conversion that a fill may make in MLIR 21.
static bool fillKeepsElementType(Operation *op) {
  auto fill = op->getOperand(0).getDefiningOp<linalg::FillOp>();
  return fill && keepsElementType(fill);
}

/// It takes equal maps for a full copy, but `(i) -> (i, i)` copies a diagonal.
static bool visitsEachElement(Operation *op) {
  ArrayAttr maps = cast<linalg::GenericOp>(op).getIndexingMaps();
  return !maps.empty() &&
         cast<AffineMapAttr>(maps[0]).getValue().isPermutation();
}

/// It takes a padding that is not constant for the value of the splat.
static bool hasConstantPadding(Operation *op) {
  Value padding = cast<linalg::PackOp>(op).getPaddingValue();
  return !padding || matchPattern(padding, m_Constant());
}

/// Pack and unpack cancel if the types match, although dynamic sizes may not.
static bool isStatic(Operation *op) {
  return llvm::all_of(op->getOperands().take_front(2), [](Value value) {
    return cast<ShapedType>(value.getType()).hasStaticShape();
  });
}

/// It drops the padding of whole tiles, which MLIR 21 allows.
static bool packsWithoutPadding(Operation *op) {
  auto pack = cast<linalg::PackOp>(op);
  return isStatic(op) && pack.getSourceType().getNumElements() ==
                             pack.getDestType().getNumElements();
}

/// It absorbs a slice even of a dimension that has no tiles.
static bool unpacksWithoutSlice(Operation *op) {
  return isStatic(op) &&
         llvm::none_of(op->getUsers(), llvm::IsaPred<tensor::ExtractSliceOp>);
}

/// It returns the input, whatever its encoding.
static bool keepsType(Operation *op) {
  return op->getOperand(0).getType() == op->getOperand(1).getType();
}

static bool producerFitsLoops(Operation *op) {
  auto producer = op->getOperand(0).getDefiningOp<linalg::LinalgOp>();
  return producer && fitsLoops(producer, op);
}

/// The new fill has the inferred type, and is not cast to the declared one.
static bool hasInferredType(Operation *op) {
  auto concat = cast<tensor::ConcatOp>(op);
  return concat.getType() == tensor::ConcatOp::inferResultType(
                                 static_cast<int64_t>(concat.getDim()),
                                 concat.getInputs().getTypes());
}

/// It adds the low padding to the offset without the stride, and even if that
/// puts an empty source out of bounds. Its test for overlap with earlier
/// inserts assumes positive strides.
static bool unpaddedSliceFits(Operation *op) {
  auto insert = cast<tensor::InsertSliceOp>(op);
  auto pad = insert.getSource().getDefiningOp<tensor::PadOp>();
  if (!pad || pad.getType().getRank() != insert.getType().getRank())
    return false;
  for (auto link = insert; link;
       link = link.getDest().getDefiningOp<tensor::InsertSliceOp>())
    if (!link.hasUnitStride())
      return false;
  Shape offsets;
  for (auto [offset, low] :
       llvm::zip_equal(insert.getMixedOffsets(), pad.getMixedLowPad()))
    offsets.push_back(getConstantIntValue(offset).value_or(0) +
                      getConstantIntValue(low).value_or(0));
  return verifyInBoundsSlice(insert.getType().getShape(), offsets,
                             pad.getSourceType().getShape(),
                             insert.getStaticStrides())
      .isValid;
}

// Left out: FoldTensorCastPackOp and FoldTensorCastUnPackOp, which do not check
// that the static sizes fit the tiles.
ArrayRef<Rule> braid::simplify::getLinalgRules() {
  static constexpr Rule rules[] = {
      {"linalg.broadcast", "EraseIdentityLinalgOp"},
      {"linalg.copy", "EraseSelfCopy"},
      {"linalg.copy", "FoldFillWithCopy", keepsElementType},
      {"linalg.generic", "EraseIdentityLinalgOp", visitsEachElement},
      {"linalg.index", folder},
      {"linalg.pack", "FoldFillWithPack"},
      {"linalg.pack", folder, hasConstantPadding},
      {"linalg.pack", unnamed, packsWithoutPadding},
      {"linalg.transpose", "FoldFillWithTranspose"},
      {"linalg.transpose", "FoldTransposeWithTranspose"},
      {"linalg.transpose", "SwapTransposeWithBroadcast"},
      {"linalg.transpose", folder, keepsType},
      {"linalg.unpack", folder},
      {"linalg.unpack", unnamed, unpacksWithoutSlice},
      {"tensor.cast", "FoldTensorCastConsumerOp", producerFitsLoops},
      {"tensor.collapse_shape", "FoldFillWithTensorReshape"},
      {"tensor.concat", "FoldConcatsOfFill", hasInferredType},
      {"tensor.expand_shape", "FoldFillWithTensorReshape"},
      {"tensor.extract", "FoldFillWithTensorExtract", fillKeepsElementType},
      {"tensor.insert_slice", "FoldInsertPadIntoFill", unpaddedSliceFits},
      {"tensor.pad", "FoldFillWithPad"},
      {anyOp, "EraseDeadLinalgOp"},
      {anyOp, "InferStaticShapeOfOperands", fitsLoops},
      // All other ops share one folder, which looks through `memref.cast`.
      {anyOp, folder, fitsLoops},
  };
  return rules;
}
