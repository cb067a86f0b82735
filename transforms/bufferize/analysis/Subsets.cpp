#include "braid/transforms/bufferize/analysis/Subsets.h"

#include "braid/transforms/bufferize/ir/Buffers.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/Interfaces/SubsetOpInterface.h"

#include <numeric>

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::braid::bufferize;

/// How many levels of slices a question goes up.
static constexpr unsigned maxLevels = 16;

//===----------------------------------------------------------------------===//
// Boxes
//===----------------------------------------------------------------------===//

static Box getSliceBox(OffsetSizeAndStrideOpInterface slice) {
  Box box;
  for (auto [offset, size, stride] :
       llvm::zip_equal(slice.getMixedOffsets(), slice.getMixedSizes(),
                       slice.getMixedStrides())) {
    // One element is the same at any stride.
    LinearIndex count = LinearIndex::get(size);
    box.push_back({LinearIndex::get(offset), count,
                   count == 1 ? LinearIndex(1) : LinearIndex::get(stride),
                   findUpperBound(size)});
  }
  return box;
}

static Box getElementBox(ValueRange indices) {
  return llvm::map_to_vector<2>(
      indices, [](Value index) { return Span{LinearIndex::get(index), 1, 1}; });
}

static std::optional<Box> getTransferBox(VectorTransferOpInterface op) {
  if (op.getVectorType().isScalable())
    return std::nullopt;
  Box box = getElementBox(op.getIndices());
  for (auto [index, size] : llvm::zip(op.getPermutationMap().getResults(),
                                      op.getVectorType().getShape()))
    if (auto dim = dyn_cast<AffineDimExpr>(index))
      box[dim.getPosition()].size = size;
  return box;
}

std::optional<Box> bufferize::getAccessedBox(OpOperand &operand) {
  Operation *op = operand.getOwner();
  unsigned number = operand.getOperandNumber();
  // The subset interfaces of upstream's ops are models, which an embedder need
  // not have registered.
  if (isa<tensor::TensorDialect, vector::VectorDialect>(op->getDialect())) {
    if (isa<tensor::ExtractSliceOp>(op) ||
        (isa<tensor::InsertSliceOp, tensor::ParallelInsertSliceOp>(op) &&
         number == 1))
      return getSliceBox(cast<OffsetSizeAndStrideOpInterface>(op));
    if (isa<tensor::ExtractOp, tensor::InsertOp>(op) && isTensor(operand.get()))
      return getElementBox(op->getOperands().drop_front(number + 1));
    auto transfer = dyn_cast<VectorTransferOpInterface>(op);
    return transfer ? getTransferBox(transfer) : std::nullopt;
  }

  auto extraction = dyn_cast<SubsetExtractionOpInterface>(op);
  auto insertion = dyn_cast<SubsetInsertionOpInterface>(op);
  if (!(extraction && &extraction.getSourceOperand() == &operand) &&
      !(insertion && &insertion.getDestinationOperand() == &operand))
    return std::nullopt;
  auto slice = dyn_cast<OffsetSizeAndStrideOpInterface>(op);
  auto type = dyn_cast<RankedTensorType>(operand.get().getType());
  if (!slice || !type ||
      static_cast<int64_t>(slice.getStaticOffsets().size()) != type.getRank())
    return std::nullopt;
  return getSliceBox(slice);
}

bool bufferize::writesWholeBox(Operation *op) {
  auto transfer = dyn_cast<vector::TransferWriteOp>(op);
  return !transfer || !(transfer.getMask() || transfer.isMasked());
}

/// Whether all of `a` comes before `b`, as `[0, n)` does before `[n, 2n)`.
static bool endsBefore(const Span &a, int64_t stride, const Span &b) {
  auto endsWith = [&](const LinearIndex &size) {
    return (b.offset - a.offset - (size - 1) * stride).getConstant() > 0;
  };
  return endsWith(a.size) || (a.maxSize && endsWith(*a.maxSize));
}

static bool areDisjointSpans(const Span &a, const Span &b) {
  int64_t strideA = a.stride.getConstant().value_or(0);
  int64_t strideB = b.stride.getConstant().value_or(0);
  if (strideA <= 0 || strideB <= 0)
    return false;
  // They may interleave, as the odd and the even elements do.
  std::optional<int64_t> distance = (a.offset - b.offset).getConstant();
  return (distance && *distance % std::gcd(strideA, strideB)) ||
         endsBefore(a, strideA, b) || endsBefore(b, strideB, a);
}

bool bufferize::areDisjoint(const Box &a, const Box &b) {
  return llvm::any_of(llvm::zip_equal(a, b), [](const auto &spans) {
    return std::apply(areDisjointSpans, spans);
  });
}

static bool isFull(const Span &span, const std::optional<LinearIndex> &size) {
  return span.offset == 0 && size == span.size &&
         (span.stride == 1 || span.size == 1);
}

/// For two slices of one parent.
static bool containsSibling(const Subset *outer, const Subset *inner) {
  for (auto [dim, a, b] : llvm::enumerate(outer->box, inner->box)) {
    ArrayRef sizes(outer->parent->shape);
    if (a == b || (dim < sizes.size() && isFull(a, sizes[dim])))
      continue;
    int64_t stride = b.stride.getConstant().value_or(0);
    LinearIndex last = b.offset + (b.size - 1) * stride;
    if (!(a.stride == 1 && stride > 0 &&
          (b.offset - a.offset).getConstant() >= 0 &&
          (a.offset + a.size - last).getConstant() > 0))
      return false;
  }
  return true;
}

//===----------------------------------------------------------------------===//
// The tree
//===----------------------------------------------------------------------===//

static bool areSiblingSlices(const Subset *a, const Subset *b) {
  return a->kind == Subset::Slice && b->kind == Subset::Slice &&
         a->parent == b->parent && a->box.size() == b->box.size();
}

bool bufferize::contains(const Subset *outer, const Subset *inner) {
  // A write to what may be a copy covers only that copy.
  if (!outer->mayBeCopy)
    outer = outer->getBase();
  for (unsigned level = 0; inner && level < maxLevels;
       ++level, inner = inner->parent)
    if (inner == outer ||
        (areSiblingSlices(outer, inner) && containsSibling(outer, inner)))
      return true;
  return false;
}

bool bufferize::areDisjoint(const Subset *a, const Subset *b) {
  for (unsigned level = 0; a && b && a != b && level < maxLevels; ++level) {
    if (areSiblingSlices(a, b))
      return areDisjoint(a->box, b->box);
    const Subset *&deeper = a->depth > b->depth ? a : b;
    deeper = deeper->parent;
  }
  return false;
}

bool bufferize::areSameMemory(const Subset *a, const Subset *b) {
  return a == b ||
         (a->getBase() == b->getBase() && !a->mayBeCopy && !b->mayBeCopy);
}

void Subset::print(raw_ostream &out, AsmState &names) const {
  if (!parent)
    return;
  parent->print(out, names);
  if (kind != Slice) {
    out << (kind == Reshape ? " reshaped" : " in part");
    return;
  }
  out << " [";
  llvm::interleaveComma(box, out, [&](const Span &span) {
    llvm::interleave(
        ArrayRef{span.offset, span.size, span.stride}, out,
        [&](const LinearIndex &index) { index.print(out, names); }, " : ");
  });
  out << ']';
}

static decltype(Subset::shape) getShape(Type type) {
  decltype(Subset::shape) shape;
  if (auto ranked = dyn_cast<RankedTensorType>(type))
    for (int64_t size : ranked.getShape())
      shape.push_back(ShapedType::isDynamic(size)
                          ? std::nullopt
                          : std::optional<LinearIndex>(size));
  return shape;
}

const Subset *Subsets::add(Subset subset) {
  subset.depth = subset.parent ? subset.parent->depth + 1 : 0;
  return &subsets.emplace_back(std::move(subset));
}

/// For a subset whose sizes are all known.
const Subset *Subsets::unique(Subset subset) {
  llvm::hash_code hash = llvm::hash_value(subset.parent);
  for (const Span &span : subset.box)
    hash = llvm::hash_combine(hash, span.offset.hash(), span.stride.hash());
  for (const std::optional<LinearIndex> &size : subset.shape)
    hash = llvm::hash_combine(hash, size->hash());
  for (auto [key, known] : llvm::make_range(byHash.equal_range(hash)))
    if (known->parent == subset.parent && known->kind == subset.kind &&
        known->box == subset.box && known->shape == subset.shape)
      return known;
  return byHash.emplace(hash, add(std::move(subset)))->second;
}

const Subset *Subsets::getWhole(Type type) {
  return add({Subset::Whole, nullptr, 0, {}, getShape(type)});
}

const Subset *Subsets::getAccessed(const Subset *subset, OpOperand &operand) {
  std::optional<Box> box = getAccessedBox(operand);
  if (!box)
    return subset;
  Subset slice{Subset::Slice, subset};
  auto typeShape = getShape(operand.get().getType());
  bool isAll = true;
  for (auto [dim, span] : llvm::enumerate(*box)) {
    slice.shape.push_back(span.size);
    isAll &= isFull(span, typeShape[dim]) ||
             (dim < subset->shape.size() && isFull(span, subset->shape[dim]));
  }
  slice.box = std::move(*box);
  return isAll ? subset : unique(std::move(slice));
}

const Subset *Subsets::getReshaped(const Subset *subset, Subset reshaped) {
  reshaped.parent = subset->getBase();
  reshaped.mayBeCopy |= subset->mayBeCopy;
  if (reshaped.mayBeCopy || llvm::is_contained(reshaped.shape, std::nullopt))
    return add(std::move(reshaped));
  return unique(std::move(reshaped));
}

const Subset *Subsets::getViewed(const Subset *subset, OpOperand &operand,
                                 Value result) {
  Operation *op = operand.getOwner();
  auto type = cast<TensorType>(result.getType());
  if (auto extract = dyn_cast<tensor::ExtractSliceOp>(op)) {
    const Subset *slice = getAccessed(subset, operand);
    if (type.getRank() == extract.getSourceType().getRank())
      return slice;
    Subset reduced{Subset::Reshape};
    llvm::SmallBitVector dropped = extract.getDroppedDims();
    for (auto [dim, size] : llvm::enumerate(extract.getMixedSizes()))
      if (!dropped[dim])
        reduced.shape.push_back(LinearIndex::get(size));
    return getReshaped(slice, std::move(reduced));
  }
  if (isSignCast(op) || isa<DiscardOp, DestinationOp>(op) ||
      (isa<tensor::CastOp>(op) && type.hasRank()))
    return subset;
  if (isa<tensor::CastOp, tensor::CollapseShapeOp, tensor::ExpandShapeOp,
          tensor::ReshapeOp>(op))
    return getReshaped(subset, {Subset::Reshape,
                                nullptr,
                                0,
                                {},
                                getShape(type),
                                !isa<tensor::ExpandShapeOp>(op)});
  return add({Subset::Unknown, subset, 0, {}, getShape(type)});
}
