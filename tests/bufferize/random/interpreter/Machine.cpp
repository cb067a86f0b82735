// Values and control flow.

#include "Machine.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::braid::test;

void Machine::fail(StringRef kind) {
  if (!outcome.fault.empty())
    return;
  outcome.fault = kind;
  if (!current)
    return;
  llvm::raw_string_ostream out(outcome.faultyOp);
  out << current->getLoc() << ": ";
  current->print(out, OpPrintingFlags().skipRegions().assumeVerified());
}

Data Machine::get(ValueRange values) const {
  Data data;
  for (Value value : values)
    data.push_back(get(value));
  return data;
}

Indices Machine::getInts(ValueRange values) {
  Indices ints;
  for (Value value : values)
    ints.push_back(getInt(value));
  return ints;
}

Indices Machine::getInts(ArrayRef<int64_t> statics, ValueRange dynamics) {
  Indices ints(statics);
  size_t next = 0;
  for (int64_t &entry : ints)
    if (ShapedType::isDynamic(entry) &&
        require(next < dynamics.size(), "missing operand"))
      entry = getInt(dynamics[next++]);
  return ints;
}

void Machine::checkType(const Array *array, ShapedType type) {
  if (!require(array, "unsupported type") || !type.hasRank())
    return;
  auto agrees = [](int64_t declared, int64_t found) {
    return ShapedType::isDynamic(declared) || declared == found;
  };
  if (!require(llvm::equal(type.getShape(), array->sizes, agrees),
               "shape contradicts the type"))
    return;

  auto memref = dyn_cast<MemRefType>(type);
  if (!memref || array->isEmpty() || array->storage->kind == Storage::Poison)
    return;
  Indices strides;
  int64_t offset = 0;
  if (memref.getLayout().isIdentity())
    strides = getRowMajorStrides(array->sizes);
  else if (failed(memref.getStridesAndOffset(strides, offset)))
    return fail("unsupported type");
  require(agrees(offset, array->offset), "offset contradicts the type");
  // The stride of a dimension of size one takes no part in any address.
  for (size_t dim = 0; dim < strides.size(); ++dim)
    require(array->sizes[dim] == 1 || agrees(strides[dim], array->strides[dim]),
            "strides contradict the type");
}

void Machine::set(Value value, Datum datum) {
  Type type = value.getType();
  if (isa<RankedTensorType, MemRefType, VectorType, UnrankedTensorType,
          UnrankedMemRefType>(type))
    checkType(datum.array, cast<ShapedType>(type));
  frame->values[value] = datum;
}

void Machine::set(ValueRange values, ArrayRef<Datum> data) {
  if (hasStopped() || !require(values.size() == data.size(), "missing operand"))
    return;
  for (size_t i = 0; i < data.size(); ++i)
    set(values[i], data[i]);
}

void test::forwardOperand(Machine &m, Operation *op) {
  m.set(op->getResult(0), m.get(op->getOperand(0)));
}

Format Machine::getFormat(Type type) {
  if (isa<IndexType>(type))
    return {64, false};
  if (auto integer = dyn_cast<IntegerType>(type))
    if (integer.getWidth() && integer.getWidth() <= 64)
      return {integer.getWidth(), false};
  if (isa<Float32Type, Float64Type>(type))
    return {isa<Float32Type>(type) ? 32u : 64u, true};
  if (auto shaped = dyn_cast<ShapedType>(type))
    return getFormat(shaped.getElementType());
  fail("unsupported type");
  return {};
}

Datum Machine::getConstant(Attribute attribute, Storage::Kind kind) {
  auto typed = dyn_cast<TypedAttr>(attribute);
  Format format = typed ? getFormat(typed.getType()) : Format();
  if (hasStopped())
    return {};
  if (auto integer = dyn_cast<IntegerAttr>(attribute))
    return format.encode(integer.getValue().getZExtValue());
  if (auto real = dyn_cast<FloatAttr>(attribute))
    return format.encode(real.getValueAsDouble());
  auto dense = dyn_cast<DenseIntOrFPElementsAttr>(attribute);
  if (!require(bool(dense), "unsupported constant"))
    return {};
  Array *array = allocate(dense.getType().getShape(), kind);
  DenseElementsAttr integers = dense;
  if (format.isFloat)
    integers =
        dense.bitcast(IntegerType::get(dense.getContext(), format.width));
  for (auto [cell, bits] :
       llvm::zip(array->getCells(), integers.getValues<APInt>()))
    cell = format.encode(bits.getZExtValue());
  return array;
}

void Machine::execute(Operation *op) {
  const OpTable::Handler *&handler = handlers[op->getName()];
  if (!handler)
    handler = table.find(op);
  if (require(handler, "unknown op"))
    (*handler)(*this, op);
}

/// Returns the first op of the block to which `op` branches.
Operation *Machine::branch(Operation *op) {
  if (!require(isa<cf::BranchOp, cf::CondBranchOp, cf::SwitchOp>(op),
               "unknown op"))
    return nullptr;
  unsigned taken = 0;
  if (auto conditional = dyn_cast<cf::CondBranchOp>(op))
    taken = !getInt(conditional.getCondition());
  if (auto choice = dyn_cast<cf::SwitchOp>(op)) {
    Number flag{getInt(choice.getFlag()),
                getFormat(choice.getFlag().getType()).width};
    if (DenseIntElementsAttr cases = choice.getCaseValuesAttr())
      for (auto [i, value] : llvm::enumerate(cases))
        if (value == flag.u())
          taken = i + 1;
  }
  Block *block = op->getSuccessor(taken);
  set(block->getArguments(), get(cast<BranchOpInterface>(op)
                                     .getSuccessorOperands(taken)
                                     .getForwardedOperands()));
  return &block->front();
}

Operation *Machine::runFrom(Operation *op,
                            function_ref<bool(Operation *)> pausesAt) {
  llvm::SaveAndRestore outer(current);
  while (spend(1)) {
    current = op;
    if (pausesAt && pausesAt(op))
      return op;
    if (hasStopped())
      break;
    ++opsRun;
    if (Operation *next = op->getNextNode()) {
      execute(op);
      op = next;
    } else if (op->getNumSuccessors()) {
      op = branch(op);
    } else {
      return op;
    }
  }
  return nullptr;
}

void Machine::nest(function_ref<void()> body) {
  llvm::SaveAndRestore deeper(depth, depth + 1);
  if (require(depth < 1000, "nesting limit"))
    body();
}

Data Machine::run(Region &region, ArrayRef<Datum> arguments) {
  size_t outerAllocas = frame->allocas.size();
  set(region.getArguments(), arguments);
  Operation *terminator = nullptr;
  nest([&] { terminator = runFrom(&region.front().front()); });
  if (frame->allocas.size() > outerAllocas &&
      region.getParentOp()->hasTrait<OpTrait::AutomaticAllocationScope>())
    while (frame->allocas.size() > outerAllocas)
      frame->allocas.pop_back_val()->kind = Storage::OutOfScope;
  return terminator ? get(terminator->getOperands()) : Data();
}

Cell Machine::runAt(Region &region, ArrayRef<int64_t> indices) {
  Data arguments;
  for (int64_t index : indices)
    arguments.push_back(Cell::of(index));
  Data results = run(region, arguments);
  return results.empty() ? Cell() : results[0].cell;
}

Data Machine::call(Operation *function, ArrayRef<Datum> arguments) {
  if (!require(function && !function->getRegion(0).empty(),
               "call of an external function"))
    return {};
  Frame callee;
  callee.iterations = frame->iterations;
  llvm::SaveAndRestore caller(frame, &callee);
  return run(function->getRegion(0), arguments);
}
