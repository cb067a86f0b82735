// Slices, reshapes, casts and shape queries, on tensors and memrefs alike.

#include "Machine.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/Interfaces/ViewLikeInterface.h"

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::braid::test;

const Array *test::getSlice(Machine &m, Operation *op, const Array *whole,
                            Type sliceType) {
  auto slice = cast<OffsetSizeAndStrideOpInterface>(op);
  ArrayRef<int64_t> staticSizes = slice.getStaticSizes();
  // As a view, so that the numbers are checked and cannot overflow.
  const Array *asked =
      m.view(whole, 0, m.getInts(staticSizes, slice.getSizes()),
             m.getInts(slice.getStaticStrides(), slice.getStrides()));
  Indices first = m.getInts(slice.getStaticOffsets(), slice.getOffsets());
  int64_t offset = whole->offset;
  if (!asked->isEmpty()) {
    offset = m.getAddress(whole, first);
    if (m.hasStopped())
      return whole;
    Indices last = first;
    for (size_t dim = 0; dim < last.size(); ++dim)
      last[dim] += (asked->sizes[dim] - 1) * asked->strides[dim];
    m.getAddress(whole, last);
  }

  ArrayRef<int64_t> kept = cast<ShapedType>(sliceType).getShape();
  Indices sizes, strides;
  for (auto [dim, size] : llvm::enumerate(staticSizes)) {
    if (size == 1 && (sizes.size() == kept.size() || kept[sizes.size()] != 1))
      continue;
    if (!m.require(sizes.size() < kept.size(), "shape contradicts the type"))
      break;
    sizes.push_back(asked->sizes[dim]);
    strides.push_back(asked->strides[dim] * whole->strides[dim]);
  }
  return m.view(whole, offset, sizes, strides);
}

static uint64_t multiply(ArrayRef<int64_t> sizes) {
  uint64_t product = 1;
  for (int64_t size : sizes)
    product = llvm::SaturatingMultiply<uint64_t>(product, size);
  return product;
}

/// Sets the result of `op` to `fn` of its first operand, and gives it the
/// corresponding part of that operand's home.
static void derive(Machine &m, Operation *op,
                   function_ref<Array *(const Array *)> fn) {
  const Array *source = m.getArray(op->getOperand(0));
  Array *result = fn(source);
  if (source->home) {
    result->home = source->home;
    result->homeAddresses = fn(source->homeAddresses);
  }
  m.set(op->getResult(0), result);
}

/// The source is in row-major order.
static void reshape(Machine &m, Operation *op, ArrayRef<int64_t> sizes) {
  derive(m, op, [&](const Array *source) {
    m.require(multiply(sizes) == multiply(source->sizes), "mismatched shapes");
    return m.view(source, source->offset, sizes, getRowMajorStrides(sizes));
  });
}

static void runReshape(Machine &m, Operation *op) {
  Indices sizes;
  for (Cell cell : m.duplicate(m.getArray(op->getOperand(1)))->getCells())
    sizes.push_back(m.use(cell));
  reshape(m, op, sizes);
}

template <typename OpTy>
static void runExpand(Machine &m, OpTy op) {
  const Array *source = m.getArray(op.getSrc());
  Indices sizes = m.getInts(op.getStaticOutputShape(), op.getOutputShape());
  Indices strides(sizes.size(), 1);
  for (auto [dim, group] : llvm::enumerate(op.getReassociationIndices())) {
    ArrayRef<int64_t> parts = ArrayRef(sizes).slice(group[0], group.size());
    m.require(multiply(parts) == uint64_t(source->sizes[dim]),
              "mismatched shapes");
    for (auto [part, stride] : llvm::zip(group, getRowMajorStrides(parts)))
      strides[part] = uint64_t(stride) * source->strides[dim];
  }
  if (source->isBuffer())
    m.set(op.getResult(), m.view(source, source->offset, sizes, strides));
  else
    reshape(m, op, sizes);
}

template <typename OpTy>
static void runCollapse(Machine &m, OpTy op) {
  const Array *source = m.getArray(op.getSrc());
  Indices sizes, strides;
  for (const ReassociationIndices &group : op.getReassociationIndices()) {
    uint64_t size = 1, stride = source->strides[group.back()];
    for (int64_t dim : llvm::reverse(group)) {
      if (source->sizes[dim] == 1)
        continue;
      if (size == 1)
        stride = source->strides[dim];
      m.require(source->isEmpty() ||
                    uint64_t(source->strides[dim]) == size * stride,
                "collapse of dimensions that are not contiguous");
      size *= source->sizes[dim];
    }
    sizes.push_back(size);
    strides.push_back(stride);
  }
  if (source->isBuffer())
    m.set(op.getResult(), m.view(source, source->offset, sizes, strides));
  else
    reshape(m, op, sizes);
}

static void runDim(Machine &m, Operation *op) {
  const Array *array = m.getArray(op->getOperand(0));
  uint64_t dim = m.getInt(op->getOperand(1));
  if (m.require(dim < array->getRank(), "access out of bounds"))
    m.set(op->getResult(0),
          Cell{array->sizes[dim], array->storage->kind != Storage::Poison});
}

static void runRank(Machine &m, Operation *op) {
  m.set(op->getResult(0), Cell::of(m.getArray(op->getOperand(0))->getRank()));
}

/// Only a change of signedness has a meaning.
static void runUnrealizedCast(Machine &m, Operation *op) {
  if (!m.require(op->getNumOperands() == 1 && op->getNumResults() == 1,
                 "unknown op"))
    return;
  Type from = op->getOperand(0).getType(), to = op->getResult(0).getType();
  // A token or a task value of the other dialect.
  if (!isa<ShapedType>(from) && !from.isIntOrIndexOrFloat())
    return m.set(op->getResult(0), m.get(op->getOperand(0)));
  if (m.require(from.getTypeID() == to.getTypeID() &&
                    isa<IntegerType>(getElementTypeOrSelf(from)) &&
                    getElementTypeOrSelf(to).isInteger(m.getFormat(from).width),
                "unknown op"))
    forwardOperand(m, op);
}

static void runView(Machine &m, memref::ViewOp op) {
  const Array *bytes = m.getArray(op.getSource());
  Indices sizes = m.getInts(op.getType().getShape(), op.getSizes());
  uint64_t shift = m.getInt(op.getByteShift()), size = bytes->sizes[0];
  uint64_t span = llvm::divideCeil(m.getFormat(op.getType()).width, 8);
  if (!m.require(shift <= size && multiply(sizes) <= (size - shift) / span,
                 "access out of bounds"))
    return;
  Array *result = m.view(bytes, 0, sizes, getRowMajorStrides(sizes));
  result->origin += shift;
  result->span = span;
  m.separate(result, multiply(sizes) * span);
  m.set(op.getResult(), result);
}

void test::addViewOps(OpTable &table) {
  for (StringRef name : {"tensor.cast", "tensor.bitcast", "memref.cast",
                         "memref.memory_space_cast", "memref.assume_alignment"})
    table.add(name, forwardOperand);
  table.add("builtin.unrealized_conversion_cast", runUnrealizedCast);
  table.add("tensor.dim", runDim);
  table.add("memref.dim", runDim);
  table.add("tensor.rank", runRank);
  table.add("memref.rank", runRank);
  table.add("tensor.reshape", runReshape);
  table.add("memref.reshape", runReshape);
  table.add(runExpand<tensor::ExpandShapeOp>);
  table.add(runExpand<memref::ExpandShapeOp>);
  table.add(runCollapse<tensor::CollapseShapeOp>);
  table.add(runCollapse<memref::CollapseShapeOp>);
  table.add(runView);

  table.add([](Machine &m, tensor::ExtractSliceOp op) {
    derive(m, op, [&](const Array *source) {
      return m.duplicate(getSlice(m, op, source, op.getType()));
    });
  });
  table.add([](Machine &m, memref::SubViewOp op) {
    m.set(op.getResult(),
          getSlice(m, op, m.getArray(op.getSource()), op.getType()));
  });
  table.add([](Machine &m, memref::ReinterpretCastOp op) {
    m.set(op.getResult(),
          m.view(m.getArray(op.getSource()),
                 m.getInts(op.getStaticOffsets(), op.getOffsets())[0],
                 m.getInts(op.getStaticSizes(), op.getSizes()),
                 m.getInts(op.getStaticStrides(), op.getStrides())));
  });
  table.add([](Machine &m, memref::TransposeOp op) {
    const Array *source = m.getArray(op.getIn());
    AffineMap map = op.getPermutation();
    m.set(op.getResult(), m.view(source, source->offset,
                                 applyPermutationMap(map, source->sizes),
                                 applyPermutationMap(map, source->strides)));
  });
  table.add([](Machine &m, memref::ExtractStridedMetadataOp op) {
    const Array *source = m.getArray(op.getSource());
    Data results{m.view(source, 0, {}, {}), Cell::of(source->offset)};
    for (ArrayRef<int64_t> numbers : {source->sizes, source->strides})
      for (int64_t number : numbers)
        results.push_back(Cell::of(number));
    m.set(op->getResults(), results);
  });
  table.add([](Machine &m, memref::ExtractAlignedPointerAsIndexOp op) {
    const Array *source = m.getArray(op.getSource());
    // No other storage may lie within the bytes of this one.
    void *start = source->storage->cells.data();
    if (source->storage->cells.empty())
      start = source->storage;
    m.set(op.getResult(), Cell{llvm::bit_cast<intptr_t>(start) + source->origin,
                               source->storage->kind != Storage::Poison});
  });
}
