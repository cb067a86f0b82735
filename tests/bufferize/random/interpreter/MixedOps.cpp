// The `bufferization` and `ml_program` dialects, with the meanings that
// docs/reference/bufferizer.md gives them.

#include "Machine.h"

#include "mlir/Dialect/Bufferization/IR/Bufferization.h"

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::braid::test;

static void runToTensor(Machine &m, bufferization::ToTensorOp op) {
  const Array *buffer = m.getArray(op->getOperand(0));
  Array *tensor = m.duplicate(buffer);
  if (op.getRestrict() && op.getWritable()) {
    tensor->home = buffer;
    tensor->homeAddresses =
        m.generate(buffer->sizes, [&](ArrayRef<int64_t> index) {
          return Cell::of(m.getAddress(buffer, index));
        });
  }
  m.set(op->getResult(0), tensor);
}

static void runMaterialize(Machine &m,
                           bufferization::MaterializeInDestinationOp op) {
  const Array *result = m.getUpdated(op.getDest());
  m.copy(m.getArray(op.getSource()), result);
  if (result->home)
    for (auto [address, cell] :
         llvm::zip(result->homeAddresses->getCells(), result->getCells()))
      m.storeAt(result->home, address.bits, cell);
  if (op->getNumResults())
    m.set(op->getResult(0), result);
}

static Operation *getGlobal(Machine &m, Operation *op) {
  return m.symbols.lookupNearestSymbolFrom(
      op, op->getAttrOfType<SymbolRefAttr>("global"));
}

static void runGlobalLoad(Machine &m, Operation *op) {
  Operation *global = getGlobal(m, op);
  auto [entry, isNew] = m.globals.try_emplace(global);
  if (isNew) {
    auto type = dyn_cast<RankedTensorType>(op->getResult(0).getType());
    if (Attribute value = global->getAttr("value"))
      entry->second = m.getConstant(value);
    else if (type)
      entry->second = m.allocate(type.getShape());
  }
  m.set(op->getResult(0), entry->second);
}

void test::addMixedOps(OpTable &table) {
  table.add(runToTensor);
  table.add(runMaterialize);
  table.add([](Machine &m, bufferization::ToBufferOp op) {
    Value result = op->getResult(0);
    const Array *buffer = copyToBuffer(m, m.getArray(op->getOperand(0)),
                                       result.getType(), Storage::Lent);
    buffer->storage->isConstant = op.getReadOnly();
    m.set(result, buffer);
  });
  table.add([](Machine &m, bufferization::CloneOp op) {
    m.set(op.getOutput(), copyToBuffer(m, m.getArray(op.getInput()),
                                       op.getType(), Storage::Heap));
  });
  table.add([](Machine &m, bufferization::AllocTensorOp op) {
    m.set(op.getResult(), op.getCopy()
                              ? m.duplicate(m.getArray(op.getCopy()))
                              : m.allocate(m.getInts(op.getType().getShape(),
                                                     op.getDynamicSizes())));
  });
  table.add([](Machine &, bufferization::DeallocTensorOp) {});

  table.add("ml_program.global_load", runGlobalLoad);
  table.add("ml_program.global_load_const", runGlobalLoad);
  table.add("ml_program.global_store", [](Machine &m, Operation *op) {
    Datum value = m.get(op->getOperand(0));
    m.globals[getGlobal(m, op)] =
        value.array ? m.duplicate(value.array) : value;
  });
}
