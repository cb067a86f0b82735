#include "Interpreter.h"

#include "braid/dialect/TaskInterfaces.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Linalg/IR/LinalgInterfaces.h"
#include "mlir/Interfaces/CallInterfaces.h"
#include "mlir/Interfaces/ControlFlowInterfaces.h"
#include "mlir/Interfaces/ViewLikeInterface.h"

#include <deque>

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::braid::test;

namespace {
struct Storage {
  std::vector<std::optional<int64_t>> cells;
  enum { Tensor, Allocated, Freed, Constant } state;
};
struct Task;

/// An integer, an array, or the result of a task with the index `integer`.
struct Datum {
  int64_t integer = 0;
  Storage *storage = nullptr;
  int64_t offset = 0, size = 0;
  Task *task = nullptr;
  int64_t stride = 1;

  int64_t getCell(int64_t index) const { return offset + index * stride; }
};
using Data = SmallVector<Datum, 2>;
using Frame = DenseMap<Value, Datum>;

struct Task {
  TaskOpInterface op;
  Frame frame;
  std::optional<Data> results;
};

class Interpreter {
public:
  Interpreter(ModuleOp module, Schedule schedule)
      : module(module), schedule(schedule) {}

  Outcome run() {
    call(module.lookupSymbol("main"), {});
    for (size_t i = 0; i < tasks.size(); ++i)
      finish(tasks[i]);
    for (const Storage &storage : heap)
      outcome.leaks += storage.state == Storage::Allocated;
    return outcome;
  }

private:
  void fail(const Twine &what) {
    if (!outcome.fault.empty())
      return;
    llvm::raw_string_ostream(outcome.fault) << what << " in " << *current;
  }

  Datum allocate(int64_t size, decltype(Storage::state) state) {
    heap.push_back({std::vector<std::optional<int64_t>>(size), state});
    return {0, &heap.back(), 0, size};
  }

  std::optional<int64_t> &at(const Datum &array, int64_t index) {
    if (array.storage->state == Storage::Freed)
      fail("use after free");
    if (index >= 0 && index < array.size &&
        size_t(array.getCell(index)) < array.storage->cells.size())
      return array.storage->cells[array.getCell(index)];
    fail("access out of bounds");
    return nowhere;
  }

  int64_t load(const Datum &array, int64_t index) {
    std::optional<int64_t> cell = at(array, index);
    if (!cell)
      fail("read of an undefined element");
    return cell.value_or(0);
  }

  void store(const Datum &array, int64_t index, std::optional<int64_t> value) {
    if (array.storage->state == Storage::Constant)
      fail("write to a constant");
    at(array, index) = value;
  }

  void copy(const Datum &from, const Datum &to) {
    if (from.size != to.size)
      fail("copy between different sizes");
    for (int64_t i = 0; from.storage == to.storage && i < from.size; ++i)
      for (int64_t j = 0; j < to.size; ++j)
        if (i != j && from.getCell(i) == to.getCell(j))
          fail("overlapping copy");
    for (int64_t i = 0; i < from.size; ++i)
      store(to, i, at(from, i));
  }

  Datum duplicate(const Datum &tensor) {
    Datum result = allocate(tensor.size, Storage::Tensor);
    copy(tensor, result);
    return result;
  }

  Datum constant(Attribute attribute) {
    if (auto integer = dyn_cast<IntegerAttr>(attribute))
      return {int64_t(integer.getValue().getZExtValue())};
    auto dense = cast<DenseIntElementsAttr>(attribute);
    Datum array = allocate(dense.size(), Storage::Constant);
    llvm::copy(dense.getValues<int64_t>(), array.storage->cells.begin());
    return array;
  }

  static Data lookup(ValueRange values, Frame &frame) {
    return llvm::map_to_vector<2>(values, [&](Value v) { return frame.at(v); });
  }

  static Datum slice(Operation *op, Datum whole, Frame &frame) {
    auto get = [&](OpFoldResult part) {
      std::optional<int64_t> known = getConstantIntValue(part);
      return known ? *known : frame.at(cast<Value>(part)).integer;
    };
    auto view = cast<OffsetSizeAndStrideOpInterface>(op);
    return {0,
            whole.storage,
            whole.getCell(get(view.getMixedOffsets()[0])),
            get(view.getMixedSizes()[0]),
            nullptr,
            whole.stride * get(view.getMixedStrides()[0])};
  }

  /// Returns the operands of the terminator that leaves the region.
  Data run(Region &region, Data arguments, Frame &frame) {
    for (Block *block = &region.front();;) {
      for (auto [name, datum] :
           llvm::zip_equal(block->getArguments(), arguments))
        frame[name] = datum;
      for (Operation &op : block->without_terminator()) {
        Data results = step(&op, lookup(op.getOperands(), frame), frame);
        if (failedCheck)
          return {};
        for (auto [name, datum] : llvm::zip_equal(op.getResults(), results))
          frame[name] = datum;
      }
      auto branch = dyn_cast<BranchOpInterface>(block->getTerminator());
      if (!branch)
        return lookup(block->getTerminator()->getOperands(), frame);
      unsigned taken = branch->getNumSuccessors() == 2 &&
                       !frame.at(branch->getOperand(0)).integer;
      arguments = lookup(
          branch.getSuccessorOperands(taken).getForwardedOperands(), frame);
      block = branch->getSuccessor(taken);
    }
  }

  Data call(Operation *function, Data arguments) {
    Frame frame;
    return run(function->getRegion(0), std::move(arguments), frame);
  }

  const Data &finish(Task &task) {
    if (!task.results) {
      for (OpOperand &token : task.op.getTaskDependencies())
        finish(*task.frame.at(token.get()).task);
      Data arguments;
      for (OpOperand &operand : task.op.getTaskOperands())
        arguments.push_back(await(task.frame.at(operand.get())));
      task.results = run(task.op->getRegion(0), arguments, task.frame);
    }
    return *task.results;
  }

  Datum await(Datum value) {
    const Data &results = finish(*value.task);
    return value.integer ? results[value.integer - 1] : Datum();
  }

  Data step(Operation *op, Data in, Frame &frame);
  Data stepLinalg(linalg::LinalgOp op, Data in, Frame &frame);
  std::optional<Data> stepControl(Operation *op, StringRef name, Data in,
                                  Frame &frame);
  std::optional<Data> stepArray(Operation *op, StringRef name, const Data &in,
                                Frame &frame);

  ModuleOp module;
  Schedule schedule;
  Outcome outcome;
  std::deque<Storage> heap;
  std::deque<Task> tasks;
  Operation *current = nullptr;
  int64_t linalgIndex = 0;
  /// The results of the guard that is being left.
  std::optional<Data> failedCheck;
  std::optional<int64_t> nowhere;
};
} // namespace

Data Interpreter::stepLinalg(linalg::LinalgOp op, Data in, Frame &frame) {
  if (op->getNumResults())
    in.back() = duplicate(in.back());
  for (int64_t i = 0; i < in.back().size; ++i) {
    Data elements;
    for (auto [operand, datum] : llvm::zip_equal(op->getOpOperands(), in)) {
      if (!datum.storage || !op.payloadUsesValueFromOperand(&operand))
        elements.push_back(datum);
      else
        elements.push_back(
            {load(datum, op.getMatchingIndexingMap(&operand).compose({i})[0])});
    }
    linalgIndex = i;
    int64_t result = run(op->getRegion(0), elements, frame)[0].integer;
    current = op;
    store(in.back(), i, result);
  }
  return Data(op->getNumResults(), in.back());
}

std::optional<Data> Interpreter::stepControl(Operation *op, StringRef name,
                                             Data in, Frame &frame) {
  if (name == "if") {
    Region &taken = op->getRegion(!in[0].integer);
    return taken.empty() ? Data() : run(taken, {}, frame);
  }
  if (name == "execute_region")
    return run(op->getRegion(0), {}, frame);
  if (name == "check") {
    if (in[0].integer)
      failedCheck = in;
    return Data();
  }
  if (name == "guard") {
    Data results = run(op->getRegion(0), {}, frame);
    results.insert(results.begin(), Datum());
    return std::exchange(failedCheck, std::nullopt).value_or(results);
  }
  if (name == "for") {
    Data carried(llvm::drop_begin(in, 3));
    for (int64_t i = in[0].integer; i < in[1].integer && !failedCheck;
         i += in[2].integer) {
      carried.insert(carried.begin(), {i});
      carried = run(op->getRegion(0), carried, frame);
    }
    return carried;
  }
  while (name == "while") {
    Data passed = run(op->getRegion(0), in, frame);
    if (failedCheck)
      return Data();
    if (!passed[0].integer)
      return Data(llvm::drop_begin(passed));
    in = run(op->getRegion(1), Data(llvm::drop_begin(passed)), frame);
    if (failedCheck)
      return Data();
  }
  if (auto callOp = dyn_cast<CallOpInterface>(op))
    return call(callOp.resolveCallable(), in);
  if (isa<AwaitOpInterface>(op))
    return Data(op->getNumResults(), await(in[0]));
  auto taskOp = dyn_cast<TaskOpInterface>(op);
  if (!taskOp)
    return std::nullopt;
  Task &task = tasks.emplace_back(Task{taskOp, frame, std::nullopt});
  if (schedule == Schedule::TasksFirst)
    finish(task);
  return llvm::map_to_vector<2>(op->getResults(), [&](OpResult result) {
    return Datum{result.getResultNumber(), nullptr, 0, 0, &task};
  });
}

std::optional<Data> Interpreter::stepArray(Operation *op, StringRef name,
                                           const Data &in, Frame &frame) {
  if (name == "empty" || name == "alloc")
    return Data{allocate(
        in.empty() ? cast<ShapedType>(op->getResultTypes()[0]).getDimSize(0)
                   : in[0].integer,
        name == "empty" ? Storage::Tensor : Storage::Allocated)};
  if (name == "get_global")
    return Data{
        constant(module.lookupSymbol(op->getAttrOfType<SymbolRefAttr>("name"))
                     ->getAttr("initial_value"))};
  if (name == "extract" || name == "load")
    return Data{{load(in[0], in[1].integer)}};
  if (name == "dim")
    return Data{{in[0].size}};
  if (name == "cast" || name == "to_buffer")
    return in;
  if (name == "extract_slice" || name == "subview")
    return Data{slice(op, in[0], frame)};
  if (name == "reinterpret_cast")
    return Data{slice(op, {0, in[0].storage}, frame)};
  if (name == "extract_aligned_pointer_as_index")
    return Data{{reinterpret_cast<int64_t>(in[0].storage)}};
  if (name == "cshift") {
    Datum result =
        in.size() > 2 ? in[2] : allocate(in[0].size, Storage::Tensor);
    if (result.storage == in[0].storage)
      fail("a result that overlaps its operand");
    for (int64_t i = 0; i < result.size; ++i)
      store(result, i, at(in[0], (i + in[1].integer) % in[0].size));
    return Data(op->getNumResults(), result);
  }
  if (name == "concat") {
    Datum result = allocate(0, Storage::Tensor);
    for (const Datum &part : in)
      for (int64_t i = 0; i < part.size; ++i, ++result.size)
        result.storage->cells.push_back(at(part, i));
    return Data{result};
  }
  if (name == "insert" || name == "insert_slice") {
    Datum result = duplicate(in[1]);
    if (name == "insert")
      store(result, in[2].integer, in[0].integer);
    else
      copy(in[0], slice(op, result, frame));
    return Data{result};
  }

  if (name == "store") {
    store(in[1], in[2].integer, in[0].integer);
  } else if (name == "copy") {
    copy(in[0], in[1]);
  } else if (name == "dealloc") {
    if (in[0].storage->state != Storage::Allocated)
      fail("free of what is not allocated");
    in[0].storage->state = Storage::Freed;
  } else {
    return std::nullopt;
  }
  return Data();
}

Data Interpreter::step(Operation *op, Data in, Frame &frame) {
  current = op;
  StringRef name = op->getName().stripDialect();
  if (auto linalgOp = dyn_cast<linalg::LinalgOp>(op))
    return stepLinalg(linalgOp, in, frame);
  if (name == "index")
    return {{linalgIndex}};
  if (name == "poison")
    return {Datum()};
  if (name == "print") {
    outcome.printed.push_back(in[0].integer);
    return {};
  }
  if (!isa<arith::ArithDialect>(op->getDialect())) {
    std::optional<Data> results = stepArray(op, name, in, frame);
    results = results ? results : stepControl(op, name, in, frame);
    if (!results)
      llvm::report_fatal_error("cannot interpret " +
                               op->getName().getStringRef());
    return *results;
  }

  if (auto literal = dyn_cast<arith::ConstantOp>(op))
    return {constant(literal.getValue())};
  if (name == "select")
    return {in[in[0].integer ? 1 : 2]};
  if (name == "index_cast" || name == "extui")
    return in;
  uint64_t a = in[0].integer, b = in[1].integer;
  if (auto compare = dyn_cast<arith::CmpIOp>(op))
    return {{arith::applyCmpPredicate(compare.getPredicate(), APInt(64, a),
                                      APInt(64, b))}};
  return {{int64_t(llvm::StringSwitch<uint64_t>(name)
                       .Case("andi", a & b)
                       .Case("ori", a | b)
                       .Case("addi", a + b)
                       .Case("subi", a - b)
                       .Case("muli", a * b)
                       .Case("remui", b ? a % b : 0)
                       .Case("shrui", a >> (b % 64))
                       .Case("maxui", std::max(a, b))
                       .Case("xori", a ^ b))}};
}

Outcome test::interpret(ModuleOp module, Schedule schedule) {
  return Interpreter(module, schedule).run();
}
