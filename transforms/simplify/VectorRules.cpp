#include "braid/transforms/simplify/Rules.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;
using namespace mlir::braid::simplify;

template <auto... preconditions>
static bool all(Operation *op) {
  return (preconditions(op) && ...);
}

//===----------------------------------------------------------------------===//
// Any op
//===----------------------------------------------------------------------===//

/// The mask is ignored, or its region is left with ops that it does not admit.
static bool isOutsideMask(Operation *op) {
  return !isa_and_nonnull<vector::MaskOp>(op->getParentOp());
}

/// A scalable size is taken for the least that it may be.
static bool hasFixedSizes(Operation *op) {
  auto isScalable = [](Type type) {
    auto vector = dyn_cast<VectorType>(type);
    return vector && vector.isScalable();
  };
  return llvm::none_of(op->getOperandTypes(), isScalable) &&
         llvm::none_of(op->getResultTypes(), isScalable);
}

//===----------------------------------------------------------------------===//
// Values
//===----------------------------------------------------------------------===//

/// The position -1, which gives poison, is used as an index by the compiler:
/// https://github.com/llvm/llvm-project/pull/188508
template <typename Op>
static bool hasNoPoisonPosition(Operation *op) {
  return llvm::none_of(cast<Op>(op).getDynamicPosition(), [](Value position) {
    return isConstantIntValue(position, Op::kPoisonIndex);
  });
}

/// The folder reads the first size of what was shuffled, which may have none.
static bool extractsFromNoRank0Shuffle(Operation *op) {
  auto shuffle = op->getOperand(0).getDefiningOp<vector::ShuffleOp>();
  return !shuffle || shuffle.getV1VectorType().getRank() > 0;
}

/// Poison is read as if it were a number.
static bool hasNoPoisonOperand(Operation *op) {
  ValueRange values = op->getOperands();
  if (isa<vector::InsertOp>(op))
    values = values.take_front();
  return llvm::none_of(
      values, [](Value value) { return value.getDefiningOp<ub::PoisonOp>(); });
}

/// Positions that are not known are taken to be equal, and then dropped.
static bool extractsAtFixedPositions(Operation *op) {
  return llvm::all_of(op->getOperands(), [](Value element) {
    auto extract = element.getDefiningOp<vector::ExtractOp>();
    return extract && !extract.hasDynamicPosition() && hasFixedSizes(extract);
  });
}

/// The folder asks for the width of `index`, which has none.
static bool castsNoIndex(Operation *op) {
  return cast<vector::BitCastOp>(op)
      .getSourceVectorType()
      .getElementType()
      .isIntOrFloat();
}

/// A dimension of size 1 that was stretched may be repeated instead:
/// https://github.com/llvm/llvm-project/issues/190614
static bool castsNoStretchedVector(Operation *op) {
  auto broadcast = op->getOperand(0).getDefiningOp<vector::BroadcastOp>();
  auto source =
      broadcast ? dyn_cast<VectorType>(broadcast.getSourceType()) : nullptr;
  return !source || source.getNumElements() == 1 ||
         !llvm::is_contained(source.getShape(), 1);
}

/// A slice that names only its leading dimensions is taken to name all.
static bool namesAllDimensions(Operation *op) {
  auto slice = cast<vector::ExtractStridedSliceOp>(op);
  return slice.getOffsets().size() == slice.getType().getShape().size();
}

/// An insertion that starts within the slice is taken to be disjoint from it.
static bool seesEachInsertion(Operation *op) {
  auto insert = op->getOperand(0).getDefiningOp<vector::InsertStridedSliceOp>();
  if (insert && !namesAllDimensions(op))
    return false;
  auto slice = cast<vector::ExtractStridedSliceOp>(op);
  SmallVector<int64_t> offsets =
      extractFromIntegerArrayAttr<int64_t>(slice.getOffsets());
  for (; insert;
       insert =
           insert.getDest().getDefiningOp<vector::InsertStridedSliceOp>()) {
    ArrayRef<int64_t> inserted = insert.getSourceVectorType().getShape();
    if (inserted.size() != offsets.size())
      break;
    bool isDisjoint = false, startsLater = false;
    for (auto [offset, size, start, length] : llvm::zip_equal(
             offsets, slice.getType().getShape(),
             extractFromIntegerArrayAttr<int64_t>(insert.getOffsets()),
             inserted)) {
      isDisjoint |= offset + size <= start || start + length <= offset;
      startsLater |= offset < start;
    }
    if (!isDisjoint)
      return !startsLater;
  }
  return true;
}

/// The folder moves the masked op out without checking that there is one.
static bool masksOpOrHasNoPassthru(Operation *op) {
  auto mask = cast<vector::MaskOp>(op);
  return !mask.isEmpty() || !mask.hasPassthru();
}

//===----------------------------------------------------------------------===//
// Tensors and memory
//===----------------------------------------------------------------------===//

/// A masked read gets the written vector without padding, and writes are taken
/// to be disjoint from the read as if no map permuted dimensions.
static bool seesEachWrite(Operation *op) {
  auto read = cast<vector::TransferReadOp>(op);
  auto write = read.getBase().getDefiningOp<vector::TransferWriteOp>();
  if (write && !isOutsideMask(op))
    return false;
  for (; write && vector::isDisjointTransferIndices(write, read);
       write = write.getBase().getDefiningOp<vector::TransferWriteOp>())
    if (!read.getPermutationMap().isMinorIdentity() ||
        !write.getPermutationMap().isMinorIdentity())
      return false;
  return true;
}

/// MLIR 21 applies the map of the write where it needs the inverse.
static bool readsUnpermutedWrite(Operation *op) {
  auto write = op->getOperand(0).getDefiningOp<vector::TransferWriteOp>();
  return write && write.getPermutationMap().isMinorIdentity();
}

/// A copy of a whole tensor becomes that tensor, whatever the masks:
/// https://github.com/llvm/llvm-project/pull/192966
static bool isNoMaskedCopy(Operation *op) {
  auto write = cast<vector::TransferWriteOp>(op);
  auto read = write.getVector().getDefiningOp<vector::TransferReadOp>();
  return !read || !write.getResult() ||
         (!read.getMask() && !write.getMask() && isOutsideMask(op));
}

/// The write moves to the slice with all of its indices, whatever its rank.
static bool insertsSliceOfSameRank(Operation *op) {
  auto slice = op->getOperand(0).getDefiningOp<tensor::ExtractSliceOp>();
  auto *write = slice ? slice.getSource().getDefiningOp() : nullptr;
  return write && hasFixedSizes(write) &&
         slice.getType().getRank() == slice.getSourceType().getRank();
}

static bool isContiguous(Type type) {
  auto memref = dyn_cast<MemRefType>(type);
  return memref && memref.getRank() > 0 && memref.isLastDimUnitStride();
}

/// The plain load or store that results needs a last stride of 1.
template <typename Op>
static bool accessesContiguousRow(Operation *op) {
  auto access = cast<Op>(op);
  return access.getVectorType().getRank() == 1 &&
         isContiguous(access.getBase().getType());
}

/// A gather or a scatter may run on into the next row, but a load or store not.
template <typename Op>
static bool staysInRow(Operation *op) {
  return accessesContiguousRow<Op>(op) &&
         cast<ShapedType>(cast<Op>(op).getBase().getType()).getRank() == 1;
}

/// The cast that is folded may be what says that the last stride is 1.
static bool castsContiguousMemory(Operation *op) {
  return llvm::all_of(op->getOperands(), [](Value operand) {
    auto cast = operand.getDefiningOp<memref::CastOp>();
    return !cast || isContiguous(cast.getSource().getType());
  });
}

// Left out:
// - CanonicalizeContractAdd takes each contraction for a sum, and changes the
//   order in which floats are added.
// - CanonializeEmptyMaskOp selects with a mask of another shape.
// - The folder of vector.multi_reduction drops the accumulator.
// - The folders of the ops that MLIR 22 removes.
ArrayRef<Rule> braid::simplify::getVectorRules() {
  using namespace vector;
  static constexpr Rule rules[] = {
      {"tensor.insert_slice", "SwapExtractSliceOfTransferWrite",
       insertsSliceOfSameRank},
      {"vector.bitcast", folder, castsNoIndex},
      {"vector.broadcast", "BroadcastFolder"},
      {"vector.broadcast", folder},
      {"vector.compressstore", "CompressStoreFolder",
       accessesContiguousRow<CompressStoreOp>},
      {"vector.constant_mask", folder},
      {"vector.create_mask", "CreateMaskFolder"},
      {"vector.expandload", "ExpandLoadFolder",
       accessesContiguousRow<ExpandLoadOp>},
      {"vector.extract", "ExtractOpFromBroadcast"},
      {"vector.extract", "ExtractOpFromCreateMask", hasFixedSizes},
      {"vector.extract", folder,
       all<hasFixedSizes, hasNoPoisonPosition<ExtractOp>,
           extractsFromNoRank0Shuffle>},
      {"vector.extract", unnamed, hasFixedSizes},
      {"vector.extract_strided_slice",
       "ContiguousExtractStridedSliceToExtract"},
      {"vector.extract_strided_slice", "StridedSliceBroadcast",
       namesAllDimensions},
      {"vector.extract_strided_slice", "StridedSliceConstantMaskFolder"},
      {"vector.extract_strided_slice", "StridedSliceCreateMaskFolder"},
      {"vector.extract_strided_slice", "StridedSliceSplat"},
      {"vector.extract_strided_slice", folder, seesEachInsertion},
      {"vector.from_elements", "FromElementsToShapeCast",
       extractsAtFixedPositions},
      {"vector.from_elements", folder, hasNoPoisonOperand},
      {"vector.from_elements", unnamed},
      {"vector.gather", "FoldContiguousGather",
       all<isOutsideMask, staysInRow<GatherOp>>},
      {"vector.gather", "GatherFolder"},
      {"vector.insert", "InsertSplatToSplat"},
      {"vector.insert", "InsertToBroadcast", hasFixedSizes},
      {"vector.insert", folder,
       all<hasNoPoisonOperand, hasNoPoisonPosition<InsertOp>>},
      {"vector.insert_strided_slice", "FoldInsertStridedSliceOfExtract"},
      {"vector.insert_strided_slice", "FoldInsertStridedSliceSplat"},
      {"vector.insert_strided_slice", "InsertStridedSliceConstantFolder"},
      {"vector.insert_strided_slice", folder},
      {"vector.load", folder, castsContiguousMemory},
      {"vector.mask", folder, masksOpOrHasNoPassthru},
      {"vector.maskedload", "MaskedLoadFolder",
       accessesContiguousRow<MaskedLoadOp>},
      {"vector.maskedload", folder},
      {"vector.maskedstore", "MaskedStoreFolder",
       accessesContiguousRow<MaskedStoreOp>},
      {"vector.maskedstore", folder},
      {"vector.multi_reduction", "ElideUnitDimsInMultiDimReduction",
       all<hasFixedSizes, isOutsideMask>},
      {"vector.reduction", "ElideSingleElementReduction",
       all<hasFixedSizes, isOutsideMask>},
      {"vector.scatter", "FoldContiguousScatter", staysInRow<ScatterOp>},
      {"vector.scatter", "ScatterFolder"},
      {"vector.shape_cast", "ShapeCastBroadcastFolder",
       all<hasFixedSizes, castsNoStretchedVector>},
      {"vector.shape_cast", "ShapeCastCreateMaskFolderTrailingOneDim"},
      {"vector.shape_cast", folder},
      {"vector.shuffle", "Canonicalize0DShuffleOp"},
      {"vector.shuffle", "ShuffleInterleave"},
      {"vector.shuffle", "ShuffleSplat"},
      {"vector.shuffle", folder},
      {"vector.store", folder, castsContiguousMemory},
      {"vector.to_elements", folder},
      {"vector.transfer_read", "TransferReadAfterWriteToBroadcast",
       all<hasFixedSizes, isOutsideMask, readsUnpermutedWrite>},
      {"vector.transfer_read", folder, all<hasFixedSizes, seesEachWrite>},
      {"vector.transfer_write", "FoldWaw", isOutsideMask},
      {"vector.transfer_write", folder, all<hasFixedSizes, isNoMaskedCopy>},
      {"vector.transpose", "FoldTransposeBroadcast", hasFixedSizes},
      {"vector.transpose", "FoldTransposeCreateMask"},
      {"vector.transpose", "FoldTransposeShapeCast"},
      {"vector.transpose", "FoldTransposeSplat"},
      {"vector.transpose", "TransposeFolder"},
      {"vector.transpose", folder},
  };
  return rules;
}
