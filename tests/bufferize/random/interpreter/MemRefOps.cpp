// The ops that make, free, read or write buffers.

#include "Machine.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::braid::test;

/// A new buffer, which is row-major wherever its type leaves the choice.
static const Array *allocateBuffer(Machine &m, MemRefType type,
                                   ArrayRef<int64_t> sizes,
                                   Storage::Kind kind) {
  Indices strides;
  int64_t offset;
  if (type.getLayout().isIdentity() ||
      failed(type.getStridesAndOffset(strides, offset)))
    return m.allocate(sizes, kind);
  for (auto [stride, dense] : llvm::zip(strides, getRowMajorStrides(sizes)))
    stride = ShapedType::isDynamic(stride) ? dense : stride;
  Array *array =
      m.view(m.allocate({0}), ShapedType::isDynamic(offset) ? 0 : offset, sizes,
             strides);
  int64_t last = array->offset;
  for (auto [size, stride] : llvm::zip(array->sizes, array->strides))
    last += (size - 1) * stride;
  array->storage = m.allocate({array->isEmpty() ? 0 : last + 1}, kind)->storage;
  return array;
}

const Array *test::copyToBuffer(Machine &m, const Array *source, Type type,
                                Storage::Kind kind) {
  auto ranked = dyn_cast<MemRefType>(type);
  if (!ranked)
    return m.duplicate(source, kind);
  const Array *buffer = allocateBuffer(m, ranked, source->sizes, kind);
  m.copy(source, buffer);
  return buffer;
}

template <typename OpTy, Storage::Kind Kind>
static void runAlloc(Machine &m, OpTy op) {
  MemRefType type = op.getType();
  m.set(op.getResult(),
        allocateBuffer(m, type,
                       m.getInts(type.getShape(), op.getDynamicSizes()), Kind));
}

static void runRealloc(Machine &m, memref::ReallocOp op) {
  const Array *old = m.getArray(op.getSource());
  const Array *result = m.allocate(
      m.getInts(op.getType().getShape(), op->getOperands().drop_front()),
      Storage::Heap);
  m.forEachIndex({std::min(old->sizes[0], result->sizes[0])},
                 [&](ArrayRef<int64_t> index) {
                   m.store(result, index, m.load(old, index));
                 });
  m.free(old);
  m.set(op.getResult(), result);
}

static void runGetGlobal(Machine &m, memref::GetGlobalOp op) {
  auto global =
      m.symbols.lookupNearestSymbolFrom<memref::GlobalOp>(op, op.getNameAttr());
  Datum &buffer = m.globals[global];
  if (!buffer.array) {
    if (global.isExternal() || global.isUninitialized())
      buffer = m.allocate(global.getType().getShape(), Storage::Global);
    else
      buffer = m.getConstant(global.getInitialValueAttr(), Storage::Global);
    if (buffer.array)
      buffer.array->storage->isConstant = global.getConstant();
  }
  m.set(op.getResult(), buffer);
}

void test::addMemRefOps(OpTable &table) {
  table.add([](Machine &m, memref::AllocOp op) {
    runAlloc<memref::AllocOp, Storage::Heap>(m, op);
    if (!m.hasStopped())
      m.countAllocation(op);
  });
  table.add(runAlloc<memref::AllocaOp, Storage::Stack>);
  // The inliner puts these around a callee's allocas, which here live on.
  table.add("llvm.intr.stacksave", [](Machine &m, Operation *op) {
    m.set(op->getResult(0), Datum());
  });
  table.add("llvm.intr.stackrestore", [](Machine &, Operation *) {});
  table.add(runRealloc);
  table.add(runGetGlobal);
  table.add([](Machine &m, memref::DeallocOp op) {
    m.free(m.getArray(op.getMemref()));
  });
  table.add([](Machine &m, memref::LoadOp op) {
    m.set(op.getResult(),
          m.load(m.getArray(op.getMemref()), m.getInts(op.getIndices())));
  });
  table.add([](Machine &m, memref::StoreOp op) {
    m.store(m.getArray(op.getMemref()), m.getInts(op.getIndices()),
            m.getCell(op.getValue()));
  });
  table.add([](Machine &m, memref::CopyOp op) {
    const Array *source = m.getArray(op.getSource());
    m.outcome.copiedBytes += m.getBytes(source, op.getSource().getType());
    m.copy(source, m.getArray(op.getTarget()));
  });
}
