#include "Slices.h"

#include "braid/transforms/support/Walk.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

#include <numeric>
#include <unordered_map>
#include <unordered_set>

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::braid::bufferize;

std::optional<Insertion> bufferize::matchInsertion(Operation *op) {
  if (!isa<tensor::InsertSliceOp, tensor::ParallelInsertSliceOp>(op))
    return std::nullopt;
  return Insertion{&op->getOpOperand(0), &op->getOpOperand(1)};
}

Block *bufferize::getInsertionBlock(Operation *insertion) {
  return (insertion->getNumResults() ? insertion : insertion->getParentOp())
      ->getBlock();
}

/// Splits an index into a value, or null, and a constant that is added to it.
static std::pair<Value, int64_t> splitIndex(OpFoldResult index) {
  if (std::optional<int64_t> constant = getConstantIntValue(index))
    return {nullptr, *constant};
  auto value = cast<Value>(index);
  Operation *op = value.getDefiningOp();
  if (isa_and_present<arith::AddIOp, arith::SubIOp>(op))
    if (std::optional<int64_t> constant =
            getConstantIntValue(op->getOperand(1));
        constant && llvm::isInt<63>(*constant))
      return {op->getOperand(0),
              isa<arith::AddIOp>(op) ? *constant : -*constant};
  if (auto apply = dyn_cast_or_null<affine::AffineApplyOp>(op)) {
    auto sum = dyn_cast<AffineBinaryOpExpr>(apply.getMap().getResult(0));
    auto constant = sum ? dyn_cast<AffineConstantExpr>(sum.getRHS()) : nullptr;
    if (constant && sum.getKind() == AffineExprKind::Add &&
        op->getNumOperands() == 1 &&
        isa<AffineDimExpr, AffineSymbolExpr>(sum.getLHS()))
      return {op->getOperand(0), constant.getValue()};
  }
  return {value, 0};
}

/// Whether `a` ends before `b` starts, as `[0, n)` does before `[n, 2n)`.
static bool endsBefore(OffsetSizeAndStrideOpInterface a,
                       OffsetSizeAndStrideOpInterface b, size_t dim) {
  std::optional<int64_t> start = getConstantIntValue(a.getMixedOffsets()[dim]);
  auto [sizeBase, size] = splitIndex(a.getMixedSizes()[dim]);
  auto [nextBase, next] = splitIndex(b.getMixedOffsets()[dim]);
  return start && sizeBase == nextBase && llvm::isInt<63>(*start) &&
         llvm::isInt<63>(size) && *start + size <= next &&
         isConstantIntValue(a.getMixedStrides()[dim], 1) &&
         getConstantIntValue(b.getMixedStrides()[dim]) > 0;
}

static bool areDisjointIn(OffsetSizeAndStrideOpInterface a,
                          OffsetSizeAndStrideOpInterface b, size_t dim) {
  auto [baseA, startA] = splitIndex(a.getMixedOffsets()[dim]);
  auto [baseB, startB] = splitIndex(b.getMixedOffsets()[dim]);
  int64_t strideA = getConstantIntValue(a.getMixedStrides()[dim]).value_or(0);
  int64_t strideB = getConstantIntValue(b.getMixedStrides()[dim]).value_or(0);
  if (baseA != baseB || !llvm::isInt<63>(startA) || !llvm::isInt<63>(startB) ||
      strideA <= 0 || strideB <= 0)
    return false;
  // They interleave, as the odd and the even elements do.
  int64_t distance = std::abs(startA - startB);
  if (distance % std::gcd(strideA, strideB))
    return true;
  bool isFirst = startA < startB;
  std::optional<int64_t> size =
      getConstantIntValue((isFirst ? a : b).getMixedSizes()[dim]);
  return size &&
         *size <= llvm::divideCeilSigned(distance, isFirst ? strideA : strideB);
}

bool bufferize::areDisjointSlices(Operation *a, Operation *b) {
  auto left = cast<OffsetSizeAndStrideOpInterface>(a),
       right = cast<OffsetSizeAndStrideOpInterface>(b);
  return llvm::any_of(
      llvm::seq(left.getStaticOffsets().size()), [&](size_t dim) {
        return areDisjointIn(left, right, dim) ||
               endsBefore(left, right, dim) || endsBefore(right, left, dim);
      });
}

bool bufferize::isInverse(Operation *extraction, Operation *insertion) {
  auto extract = cast<tensor::ExtractSliceOp>(extraction);
  return extract.getType() == insertion->getOperand(0).getType() &&
         extract.isSameAs(cast<OffsetSizeAndStrideOpInterface>(insertion),
                          isEqualConstantIntOrValue);
}

bool bufferize::isReshape(Operation *op) {
  return isa_and_present<tensor::CastOp, tensor::CollapseShapeOp,
                         tensor::ExpandShapeOp, memref::CastOp,
                         memref::CollapseShapeOp, memref::ExpandShapeOp>(op);
}

bool bufferize::areSameSlice(Value a, Value b) {
  auto getSlice = [](Value value) {
    while (isReshape(value.getDefiningOp()))
      value = value.getDefiningOp()->getOperand(0);
    return value.getDefiningOp<memref::SubViewOp>();
  };
  memref::SubViewOp left = getSlice(a), right = getSlice(b);
  return left && right && left.getSource() == right.getSource() &&
         left.isSameAs(right, isEqualConstantIntOrValue);
}

static size_t hashSlice(Block *block, Value whole,
                        OffsetSizeAndStrideOpInterface slice) {
  llvm::hash_code hash = llvm::hash_combine(block, whole);
  for (OpFoldResult offset : slice.getMixedOffsets()) {
    std::optional<int64_t> constant = getConstantIntValue(offset);
    hash = constant ? llvm::hash_combine(hash, *constant)
                    : llvm::hash_combine(hash, offset.getOpaqueValue());
  }
  return hash;
}

void bufferize::sinkExtractions(Operation *function) {
  // Two slices with one hash cost a needless op, nothing worse.
  std::unordered_set<size_t> inserted;
  SmallVector<tensor::ExtractSliceOp> extractions;
  walkAhead(function, [&](Operation *op) {
    if (auto extract = dyn_cast<tensor::ExtractSliceOp>(op))
      extractions.push_back(extract);
    else if (auto insert = dyn_cast<tensor::InsertSliceOp>(op))
      inserted.insert(hashSlice(op->getBlock(), insert.getDest(), insert));
  });

  // A slice of a slice goes first, and takes its source along.
  for (tensor::ExtractSliceOp extract : llvm::reverse(extractions)) {
    llvm::SmallDenseMap<Block *, Value> repeats;
    for (OpOperand &use : llvm::make_early_inc_range(extract->getUses())) {
      Block *block = use.getOwner()->getBlock();
      while (block->getParent() != extract->getParentRegion() &&
             !inserted.count(hashSlice(block, extract.getSource(), extract)))
        block = block->getParentOp()->getBlock();
      if (block->getParent() == extract->getParentRegion())
        continue;
      Value &repeat = repeats[block];
      if (!repeat)
        repeat = OpBuilder::atBlockBegin(block).clone(*extract)->getResult(0);
      use.set(repeat);
    }
    if (!repeats.empty() && extract->use_empty())
      extract.erase();
  }
}

DenseMap<Operation *, Operation *>
bufferize::findSlicePairs(Operation *function) {
  DenseMap<Operation *, Operation *> pairs;
  std::unordered_map<size_t, SmallVector<tensor::ExtractSliceOp, 1>> unpaired;
  walkAhead(function, [&](OffsetSizeAndStrideOpInterface op) {
    if (auto extract = dyn_cast<tensor::ExtractSliceOp>(*op))
      unpaired[hashSlice(op->getBlock(), extract.getSource(), op)].push_back(
          extract);
    std::optional<Insertion> insertion = matchInsertion(op);
    if (!insertion)
      return;
    Value dest = insertion->dest->get();
    Block *block = getInsertionBlock(op);
    auto &candidates = unpaired[hashSlice(block, dest, op)];
    auto found = llvm::find_if(llvm::reverse(candidates), [&](auto extract) {
      return extract.getSource() == dest && extract->getBlock() == block &&
             isInverse(extract, op);
    });
    if (found == candidates.rend())
      return;
    pairs[op] = *found;
    pairs[*found] = op;
    candidates.erase(std::prev(found.base()));
  });
  return pairs;
}
