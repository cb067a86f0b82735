#include "Machine.h"

#include "mlir/Dialect/Linalg/IR/LinalgInterfaces.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "llvm/Support/Format.h"

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::braid::test;

const OpTable::Handler *OpTable::find(Operation *op) const {
  static const Handler structured = runStructuredOp;
  auto found = handlers.find(op->getName().getStringRef());
  if (found != handlers.end())
    return &found->second;
  return isa<linalg::LinalgOp>(op) ? &structured : nullptr;
}

static OpTable buildTable() {
  OpTable table;
  for (auto add : {addAffineOps, addArithOps, addControlOps, addLinalgOps,
                   addMemRefOps, addMixedOps, addTaskOps, addTensorOps,
                   addVectorMemoryOps, addVectorOps, addViewOps})
    add(table);
  return table;
}

static void printNumber(Machine &m, Cell cell, Type type) {
  Format format = m.getFormat(type);
  Number number{m.use(cell), format.width};
  if (!m.spend(1))
    return;
  m.outcome.printed.push_back(number.bits);
  llvm::raw_string_ostream out(m.outcome.output);
  if (format.isFloat)
    out << llvm::format("%g", number.f());
  else if (type.isUnsignedInteger() || type.isIndex())
    out << number.u();
  else
    out << number.bits;
}

static void printRows(Machine &m, const Array *array, Indices &index,
                      Type type) {
  if (index.size() == array->getRank())
    return printNumber(m, m.load(array, index), type);
  m.outcome.output += "( ";
  for (int64_t i = 0; i < array->sizes[index.size()] && m.spend(1); ++i) {
    m.outcome.output += i ? ", " : "";
    index.push_back(i);
    printRows(m, array, index, type);
    index.pop_back();
  }
  m.outcome.output += " )";
}

void test::print(Machine &m, Datum datum, Type type) {
  const Array *array = datum.array;
  if (!array)
    return printNumber(m, datum.cell, type);
  if (!array->getRank())
    array = m.view(array, array->offset, {1}, {1});
  Indices index;
  printRows(m, array, index, getElementTypeOrSelf(type));
}

Outcome test::interpret(ModuleOp module, Schedule schedule, int64_t stepLimit) {
  static const OpTable table = buildTable();
  Machine m(table, schedule, stepLimit);
  Frame outermost;
  m.frame = &outermost;
  auto main = module.lookupSymbol<FunctionOpInterface>("main");
  if (!m.require(main && !main.getNumArguments(), "no @main without arguments"))
    return m.outcome;

  Data results = m.call(main, {});
  finishTasks(m);
  for (auto [result, type] : llvm::zip(results, main.getResultTypes())) {
    print(m, result, type);
    m.outcome.output += "\n";
    if (result.array && result.array->storage->kind == Storage::Heap)
      m.free(result.array);
  }
  return std::move(m.outcome);
}
