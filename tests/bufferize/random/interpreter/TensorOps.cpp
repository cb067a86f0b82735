// The ops that make tensors, or read or update their elements.

#include "Machine.h"

#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::braid::test;

static void runPad(Machine &m, tensor::PadOp op) {
  const Array *source = m.getArray(op.getSource());
  Indices low = m.getInts(op.getStaticLow(), op.getLow());
  Indices sizes = m.getInts(op.getStaticHigh(), op.getHigh());
  for (auto [size, before, inner] : llvm::zip(sizes, low, source->sizes)) {
    if (!m.require(llvm::isUInt<32>(size) && llvm::isUInt<32>(before),
                   "invalid padding"))
      return;
    size += before + inner;
  }
  m.set(op.getResult(), m.generate(sizes, [&](ArrayRef<int64_t> index) {
    Indices inner(index);
    for (size_t dim = 0; dim < inner.size(); ++dim) {
      inner[dim] -= low[dim];
      if (inner[dim] < 0 || inner[dim] >= source->sizes[dim])
        return m.runAt(op.getRegion(), index);
    }
    return m.load(source, inner);
  }));
}

static void runConcat(Machine &m, tensor::ConcatOp op) {
  Data parts = m.get(op.getInputs());
  uint64_t dim = op.getDim();
  Indices sizes(parts[0].array->sizes);
  for (Datum part : llvm::drop_begin(parts))
    sizes[dim] += part.array->sizes[dim];
  Array *result = m.allocate(sizes);
  int64_t offset = 0;
  for (Datum part : parts) {
    sizes[dim] = part.array->sizes[dim];
    m.copy(part.array, m.view(result, offset, sizes, result->strides));
    offset += sizes[dim] * result->strides[dim];
  }
  m.set(op.getResult(), result);
}

static void runFromElements(Machine &m, Operation *op) {
  Value result = op->getResult(0);
  unsigned next = 0;
  m.set(result, m.generate(cast<ShapedType>(result.getType()).getShape(),
                           [&](ArrayRef<int64_t>) {
                             return m.getCell(op->getOperand(next++));
                           }));
}

/// Only a rotation of every line by the same amount.
static void runCShift(Machine &m, Operation *op) {
  const Array *source = m.getArray(op->getOperand(0));
  int64_t shift = m.getInt(op->getOperand(1));
  int64_t dim = op->getAttrOfType<IntegerAttr>("dim").getInt();
  const Array *result = op->getNumResults() ? m.allocate(source->sizes)
                                            : m.getArray(op->getOperand(2));
  m.requireShape(result->sizes, source->sizes);
  Array *rotated = m.generate(source->sizes, [&](ArrayRef<int64_t> index) {
    Indices from(index);
    int64_t size = source->sizes[dim];
    from[dim] = (from[dim] + llvm::mod(shift, size)) % size;
    return m.load(source, from);
  });
  m.require(result->storage != source->storage ||
                result->byteView != source->byteView || source->isEmpty(),
            "overlapping copy");
  m.copy(rotated, result);
  if (op->getNumResults())
    m.set(op->getResult(0), result);
}

void test::addTensorOps(OpTable &table) {
  table.add(runPad);
  table.add(runConcat);
  table.add("tensor.from_elements", runFromElements);
  table.add("vector.from_elements", runFromElements);
  table.add("braid.cshift", runCShift);
  table.add([](Machine &m, tensor::EmptyOp op) {
    m.set(op.getResult(),
          m.allocate(m.getInts(op.getType().getShape(), op.getDynamicSizes())));
  });
  table.add([](Machine &m, tensor::SplatOp op) {
    Cell cell = m.getCell(op.getInput());
    m.set(op.getResult(),
          m.generate(m.getInts(op.getType().getShape(), op.getDynamicSizes()),
                     [&](ArrayRef<int64_t>) { return cell; }));
  });
  table.add([](Machine &m, tensor::GenerateOp op) {
    m.set(op.getResult(),
          m.generate(m.getInts(op.getType().getShape(), op.getDynamicExtents()),
                     [&](ArrayRef<int64_t> index) {
                       return m.runAt(op.getBody(), index);
                     }));
  });
  table.add([](Machine &m, tensor::ExtractOp op) {
    m.set(op.getResult(),
          m.load(m.getArray(op.getTensor()), m.getInts(op.getIndices())));
  });
  table.add([](Machine &m, tensor::InsertOp op) {
    const Array *result = m.getUpdated(op.getDest());
    m.store(result, m.getInts(op.getIndices()), m.getCell(op.getScalar()));
    m.set(op.getResult(), result);
  });
  table.add([](Machine &m, tensor::InsertSliceOp op) {
    const Array *result = m.getUpdated(op.getDest());
    m.copy(m.getArray(op.getSource()),
           getSlice(m, op, result, op.getSourceType()));
    m.set(op.getResult(), result);
  });
}
