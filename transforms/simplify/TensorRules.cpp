#include "braid/transforms/simplify/Rules.h"
#include "braid/transforms/simplify/Shapes.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"
#include "mlir/Interfaces/ViewLikeInterface.h"

using namespace mlir;
using namespace mlir::braid::simplify;

/// The sizes of the cast may take the slice out of bounds.
static bool castSliceIsInBounds(Operation *op) {
  auto slice = op->getOperand(0).getDefiningOp<tensor::ExtractSliceOp>();
  auto type = dyn_cast<RankedTensorType>(op->getResult(0).getType());
  if (!slice || !type)
    return false;
  Shape sizes(type.getShape());
  llvm::SmallBitVector dropped = slice.getDroppedDims();
  for (unsigned dim : dropped.set_bits())
    sizes.insert(sizes.begin() + dim, 1);
  return verifyInBoundsSlice(slice.getSourceType().getShape(),
                             slice.getStaticOffsets(), sizes,
                             slice.getStaticStrides())
      .isValid;
}

/// `tensor.dim` does not take a tensor of rank 0.
static bool castSourceHasDimensions(Operation *op) {
  auto cast = op->getOperand(0).getDefiningOp<tensor::CastOp>();
  if (!cast)
    return false;
  TensorType type = cast.getSource().getType();
  return !type.hasRank() || type.getRank() > 0;
}

static bool isNegative(OpFoldResult size) {
  return getConstantIntValue(size).value_or(0) < 0;
}

/// It takes one operand for each `?` of the type, which `output_shape` need not
/// have (https://github.com/llvm/llvm-project/pull/180705), and puts even a
/// negative one in the type.
static bool outputShapeMatchesType(Operation *op) {
  auto expand = cast<tensor::ExpandShapeOp>(op);
  return expand.getStaticOutputShape() == expand.getResultType().getShape() &&
         llvm::none_of(expand.getOutputShape(), isNegative);
}

/// It would move a load of the body past the stores before the extract.
static bool generatesWithoutMemory(Operation *op) {
  auto generate = op->getOperand(0).getDefiningOp<tensor::GenerateOp>();
  return generate && isMemoryEffectFree(generate);
}

/// It reads any constant as a number, even poison or a vector:
/// https://github.com/llvm/llvm-project/issues/178818
static bool hasOnlyNumbers(Operation *op) {
  return llvm::all_of(op->getOperands(), [](Value element) {
    Attribute value;
    return matchPattern(element, m_Constant(&value)) &&
           isa<IntegerAttr, FloatAttr, ArrayAttr>(value);
  });
}

/// The result's shape, unless a padding is negative or contradicts the type.
static FailureOr<Shape> getPaddedShape(tensor::PadOp pad, Shape shape) {
  for (auto [size, low, high, declared] :
       llvm::zip_equal(shape, pad.getMixedLowPad(), pad.getMixedHighPad(),
                       pad.getResultType().getShape())) {
    if (isNegative(low) || isNegative(high))
      return failure();
    std::optional<int64_t> before = getConstantIntValue(low);
    std::optional<int64_t> after = getConstantIntValue(high);
    size = before && after && ShapedType::isStatic(size)
               ? *before + size + *after
               : declared;
    if (ShapedType::isStatic(declared) && size != declared)
      return failure();
  }
  return shape;
}

/// Sizes that do not add up, in code that never runs, would become invalid.
static bool paddingAddsUp(Operation *op) {
  auto pad = cast<tensor::PadOp>(op);
  FailureOr<Shape> source = getKnownShape(pad.getSource());
  if (auto inner = pad.getSource().getDefiningOp<tensor::PadOp>())
    source = getPaddedShape(inner, getKnownShape(inner.getSource()));
  return succeeded(source) && succeeded(getPaddedShape(pad, *source));
}

/// A cast under a condition says nothing of the size when it does not run.
static bool isUsedInItsBlock(Operation *op) {
  return op->hasOneUse() && op->user_begin()->getBlock() == op->getBlock();
}

/// Two reshapes that disagree, in code that never runs, would become invalid.
static bool reshapesAgree(Operation *op) {
  auto result = cast<TensorType>(op->getResult(0).getType());
  auto inner = op->getOperand(0).getDefiningOp<tensor::ReshapeOp>();
  if (!inner || !result.hasStaticShape())
    return true;
  TensorType source = inner.getSource().getType();
  return !source.hasStaticShape() ||
         source.getNumElements() == result.getNumElements();
}

/// It assumes that any op with a destination takes more static operands
/// (https://github.com/llvm/llvm-project/issues/91265), and casts the result
/// back even inside a `vector.mask`, which holds one op.
static bool takesStaticOperands(Operation *op) {
  if (isa<vector::TransferWriteOp>(op))
    return !isa<vector::MaskOp>(op->getParentOp());
  return isa<tensor::InsertOp, linalg::LinalgOp>(op) && fitsLoops(op);
}

// Left out:
// - InsertSliceOpSourceCastInserter applies only where its result is invalid.
// - FoldReshapeWithConstant does what the folders have done.
// - FoldOrthogonalPaddings can give a pad a type that does not verify.
ArrayRef<Rule> braid::simplify::getTensorRules() {
  static constexpr Rule rules[] = {
      {"tensor.cast", "ChainedTensorCast"},
      {"tensor.cast", "FoldEmptyTensorWithCastOp"},
      {"tensor.cast", "TensorCastExtractSlice", castSliceIsInBounds},
      {"tensor.cast", folder},
      {"tensor.collapse_shape", "ComposeCollapseOfExpandOp"},
      {"tensor.collapse_shape", "ComposeReassociativeReshapeOps"},
      {"tensor.collapse_shape", "FoldCollapseOfCastOp"},
      {"tensor.collapse_shape", "FoldReshapeWithFromElements"},
      {"tensor.collapse_shape", "FoldReshapeWithSplat"},
      {"tensor.collapse_shape", folder},
      {"tensor.concat", "InferConcatOperandTypes"},
      {"tensor.concat", "InferConcatResultType"},
      {"tensor.concat", "SingleInputConcatOp"},
      {"tensor.concat", folder},
      {"tensor.dim", "DimOfCastOp", castSourceHasDimensions},
      {"tensor.dim", "DimOfDestStyleOp"},
      {"tensor.dim", "DimOfReshapeOp"},
      {"tensor.dim", "FoldEmptyTensorWithDimOp"},
      {"tensor.dim", folder},
      {"tensor.empty", "ReplaceEmptyTensorStaticShapeDims"},
      {"tensor.expand_shape", "ComposeExpandOfCollapseOp", hasNoZeroSize},
      {"tensor.expand_shape", "ComposeReassociativeReshapeOps"},
      {"tensor.expand_shape", "ConvertToStaticExpandShape",
       outputShapeMatchesType},
      {"tensor.expand_shape", "FoldReshapeWithFromElements"},
      {"tensor.expand_shape", "FoldReshapeWithSplat"},
      {"tensor.expand_shape", folder, hasNoZeroSize},
      {"tensor.extract", "ExtractElementFromIndexCast"},
      {"tensor.extract", "ExtractFromTensorCast"},
      {"tensor.extract", "ExtractFromTensorGenerate", generatesWithoutMemory},
      {"tensor.extract", folder},
      {"tensor.extract_slice", "ExtractSliceOpCastFolder"},
      {"tensor.extract_slice",
       "OpWithOffsetSizesAndStridesConstantArgumentFolder",
       dropsAllUnitSizesOrNone},
      {"tensor.extract_slice", folder},
      {"tensor.from_elements", folder, hasOnlyNumbers},
      {"tensor.generate", "StaticTensorGenerate"},
      {"tensor.insert", folder},
      {"tensor.insert_slice", "InsertSliceOpCastFolder",
       dropsAllUnitSizesOrNone},
      {"tensor.insert_slice", "InsertSliceOpConstantArgumentFolder",
       dropsAllUnitSizesOrNone},
      {"tensor.insert_slice", folder},
      {"tensor.pad", "FoldConsecutiveConstantPadding", paddingAddsUp},
      {"tensor.pad", "FoldSourceTensorCast", paddingAddsUp},
      {"tensor.pad", "FoldStaticPadding", paddingAddsUp},
      {"tensor.pad", "FoldStaticZeroPadding", paddingAddsUp},
      {"tensor.pad", "FoldTargetTensorCast", isUsedInItsBlock},
      {"tensor.pad", folder},
      {"tensor.parallel_insert_slice", "InsertSliceOpCastFolder",
       dropsAllUnitSizesOrNone},
      {"tensor.parallel_insert_slice", "InsertSliceOpConstantArgumentFolder",
       dropsAllUnitSizesOrNone},
      {"tensor.rank", folder},
      {"tensor.reshape", folder, reshapesAgree},
      {"tensor.splat", folder},
      {anyOp, "FoldTensorCastProducerOp", takesStaticOperands},
  };
  return rules;
}
