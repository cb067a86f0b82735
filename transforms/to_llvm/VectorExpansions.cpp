#include "braid/transforms/to_llvm/Steps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::vector;

//===----------------------------------------------------------------------===//
// Values
//===----------------------------------------------------------------------===//

static LogicalResult expandEmptyMask(MaskOp op, PatternRewriter &rewriter) {
  if (!op.isEmpty())
    return failure();
  SmallVector<Value> results(op.getMaskBlock()->getTerminator()->getOperands());
  if (Value passthru = op.getPassthru()) {
    if (cast<VectorType>(passthru.getType()).getShape() !=
        op.getMask().getType().getShape())
      return failure();
    results[0] = arith::SelectOp::create(rewriter, op.getLoc(), op.getMask(),
                                         results[0], passthru);
  }
  rewriter.replaceOp(op, results);
  return success();
}

static LogicalResult expandReductionOfNoDims(MultiDimReductionOp op,
                                             PatternRewriter &rewriter) {
  if (!op.getReductionDims().empty())
    return failure();
  auto mask = dyn_cast<MaskOp>(op->getParentOp());
  Operation *root = mask ? mask : op.getOperation();
  rewriter.setInsertionPoint(root);
  rewriter.replaceOp(root, makeArithReduction(rewriter, op.getLoc(),
                                              op.getKind(), op.getSource(),
                                              op.getAcc(), /*fastmath=*/nullptr,
                                              mask ? mask.getMask() : Value()));
  return success();
}

/// LLVM can index only the last dimension with a value, so this tries each
/// position in another one.
template <typename Op>
static LogicalResult expandDynamicPosition(Op op, PatternRewriter &rewriter) {
  constexpr bool inserts = std::is_same_v<Op, InsertOp>;
  Value whole = op->getOperand(inserts ? 1 : 0);
  auto type = cast<VectorType>(whole.getType());
  ArrayRef<int64_t> fixed = op.getStaticPosition();
  int64_t dim = llvm::find(fixed, ShapedType::kDynamic) - fixed.begin();
  if (!op.hasDynamicPosition() || dim == type.getRank() - 1 ||
      type.getScalableDims()[dim])
    return failure();

  Location loc = op.getLoc();
  SmallVector<OpFoldResult> position = op.getMixedPosition();
  Value wanted = op.getDynamicPosition().front(), result;
  for (int64_t index : llvm::seq(type.getDimSize(dim))) {
    position[dim] = rewriter.getIndexAttr(index);
    Value tried;
    if constexpr (inserts)
      tried = InsertOp::create(rewriter, loc, op.getValueToStore(), whole,
                               position);
    else
      tried = ExtractOp::create(rewriter, loc, whole, position);
    if (result) {
      Value isWanted =
          arith::CmpIOp::create(rewriter, loc, arith::CmpIPredicate::eq, wanted,
                                createIndex(rewriter, loc, index));
      tried = arith::SelectOp::create(rewriter, loc, isWanted, tried, result);
    }
    result = tried;
  }
  rewriter.replaceOp(op, result);
  return success();
}

static LogicalResult expandFromElements(FromElementsOp op,
                                        PatternRewriter &rewriter) {
  VectorType type = op.getType();
  if (type.getRank() < 2)
    return failure();
  SmallVector<int64_t> strides = computeStrides(type.getShape());
  Value result = ub::PoisonOp::create(rewriter, op.getLoc(), type);
  for (auto [index, element] : llvm::enumerate(op.getElements()))
    result = InsertOp::create(rewriter, op.getLoc(), element, result,
                              delinearize(int64_t(index), strides));
  rewriter.replaceOp(op, result);
  return success();
}

static LogicalResult expandToElements(ToElementsOp op,
                                      PatternRewriter &rewriter) {
  VectorType type = op.getSource().getType();
  if (type.getRank() < 2)
    return failure();
  SmallVector<int64_t> strides = computeStrides(type.getShape());
  SmallVector<Value> elements;
  for (int64_t index : llvm::seq(type.getNumElements()))
    elements.push_back(ExtractOp::create(rewriter, op.getLoc(), op.getSource(),
                                         delinearize(index, strides)));
  rewriter.replaceOp(op, elements);
  return success();
}

//===----------------------------------------------------------------------===//
// Memory
//===----------------------------------------------------------------------===//

static bool hasGaps(Value base) {
  auto type = dyn_cast<MemRefType>(base.getType());
  return type && type.isStrided() && !type.isLastDimUnitStride() &&
         !isa<VectorType>(type.getElementType());
}

static LogicalResult expandScalarRead(TransferReadOp op,
                                      PatternRewriter &rewriter) {
  if (op.getVectorType().getRank() != 0 || op.getMask() ||
      !hasGaps(op.getBase()))
    return failure();
  Value element = memref::LoadOp::create(rewriter, op.getLoc(), op.getBase(),
                                         op.getIndices());
  rewriter.replaceOpWithNewOp<BroadcastOp>(op, op.getVectorType(), element);
  return success();
}

static LogicalResult expandScalarWrite(TransferWriteOp op,
                                       PatternRewriter &rewriter) {
  if (op.getVectorType().getRank() != 0 || op.getMask() ||
      !hasGaps(op.getBase()))
    return failure();
  Value element = ExtractOp::create(rewriter, op.getLoc(), op.getValueToStore(),
                                    ArrayRef<int64_t>());
  rewriter.replaceOpWithNewOp<memref::StoreOp>(op, element, op.getBase(),
                                               op.getIndices());
  return success();
}

/// LLVM's masked accesses take elements to be adjacent, so this makes a loop
/// over the lanes. Each such op has as operands the base, its indices, perhaps
/// a vector of offsets, the mask, and the vector to store or to pass through.
template <typename Op>
static LogicalResult expandStridedAccess(Op op, PatternRewriter &rewriter) {
  Value base = op.getBase(), data = op->getOperands().back();
  auto type = cast<VectorType>(data.getType());
  if (!hasGaps(base) || type.getRank() != 1 || type.isScalable() ||
      isa<MaskOp>(op->getParentOp()))
    return failure();

  Location loc = op.getLoc();
  int64_t rank = cast<MemRefType>(base.getType()).getRank();
  SmallVector<Value> indices(op->getOperands().slice(1, rank));
  Value zero = createIndex(rewriter, loc, 0);
  Value one = createIndex(rewriter, loc, 1);
  Value end = createIndex(rewriter, loc, type.getDimSize(0));
  // The loop carries the vector, and the number of lanes that were set.
  auto loop =
      scf::ForOp::create(rewriter, loc, zero, end, one, ValueRange{data, zero});
  rewriter.setInsertionPointToStart(loop.getBody());
  Value lane = loop.getInductionVar();
  Value vector = loop.getRegionIterArg(0), count = loop.getRegionIterArg(1);
  auto getLane = [&](Value from) -> Value {
    return ExtractOp::create(rewriter, loc, from, OpFoldResult(lane));
  };
  auto branch =
      scf::IfOp::create(rewriter, loc, loop.getResultTypes(),
                        getLane(op.getMask()), /*withElseRegion=*/true);
  scf::YieldOp::create(rewriter, loc, branch.getResults());
  rewriter.setInsertionPointToStart(branch.elseBlock());
  scf::YieldOp::create(rewriter, loc, ValueRange{vector, count});

  rewriter.setInsertionPointToStart(branch.thenBlock());
  Value offset = isa<CompressStoreOp, ExpandLoadOp>(*op) ? count : lane;
  if (isa<GatherOp, ScatterOp>(*op))
    offset = getValueOrCreateCastToIndexLike(rewriter, loc, lane.getType(),
                                             getLane(op->getOperand(1 + rank)));
  indices.back() = arith::AddIOp::create(rewriter, loc, indices.back(), offset);
  if (op->getNumResults() == 0)
    memref::StoreOp::create(rewriter, loc, getLane(data), base, indices);
  else
    vector = InsertOp::create(
        rewriter, loc, memref::LoadOp::create(rewriter, loc, base, indices),
        vector, OpFoldResult(lane));
  count = arith::AddIOp::create(rewriter, loc, count, one);
  scf::YieldOp::create(rewriter, loc, ValueRange{vector, count});
  rewriter.replaceOp(op, loop.getResults().take_front(op->getNumResults()));
  return success();
}

/// Takes a plain load or store of several dimensions a row at a time.
template <typename Op>
static LogicalResult expandRows(Op op, PatternRewriter &rewriter) {
  VectorType type = op.getVectorType();
  if (type.getRank() < 2 || type.getScalableDims().front() ||
      type.getRank() > op.getMemRefType().getRank() ||
      isa<VectorType>(op.getMemRefType().getElementType()))
    return failure();
  Location loc = op.getLoc();
  SmallVector<Value> indices(op.getIndices());
  Value &index = indices[indices.size() - type.getRank()], first = index;
  SmallVector<Value, 1> results;
  if (isa<LoadOp>(*op))
    results.push_back(ub::PoisonOp::create(rewriter, loc, type));
  for (int64_t row : llvm::seq(type.getDimSize(0))) {
    index = arith::AddIOp::create(rewriter, loc, first,
                                  createIndex(rewriter, loc, row));
    if constexpr (std::is_same_v<Op, LoadOp>) {
      VectorType rowType = VectorType::Builder(type).dropDim(0);
      Value loaded =
          LoadOp::create(rewriter, loc, rowType, op.getBase(), indices);
      results[0] = InsertOp::create(rewriter, loc, loaded, results[0], row);
    } else {
      Value stored =
          ExtractOp::create(rewriter, loc, op.getValueToStore(), row);
      StoreOp::create(rewriter, loc, stored, op.getBase(), indices);
    }
  }
  rewriter.replaceOp(op, results);
  return success();
}

void braid::populateVectorExpansions(RewritePatternSet &patterns) {
  // They come before upstream's patterns for the same ops.
  auto add = [&](auto... expansions) {
    (patterns.add(expansions, PatternBenefit(2)), ...);
  };
  add(expandEmptyMask, expandReductionOfNoDims,
      expandDynamicPosition<ExtractOp>, expandDynamicPosition<InsertOp>,
      expandFromElements, expandToElements, expandScalarRead, expandScalarWrite,
      expandStridedAccess<CompressStoreOp>, expandStridedAccess<ExpandLoadOp>,
      expandStridedAccess<GatherOp>, expandStridedAccess<MaskedLoadOp>,
      expandStridedAccess<MaskedStoreOp>, expandStridedAccess<ScatterOp>,
      expandRows<LoadOp>, expandRows<StoreOp>);
}
