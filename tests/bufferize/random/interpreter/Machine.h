#ifndef BRAID_TESTS_BUFFERIZE_RANDOM_INTERPRETER_MACHINE_H
#define BRAID_TESTS_BUFFERIZE_RANDOM_INTERPRETER_MACHINE_H

#include "Values.h"

#include "braid/tests/bufferize/random/interpreter/Interpreter.h"
#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/SymbolTable.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Allocator.h"

#include <deque>

namespace mlir::braid::test {

class Machine;

/// What each op does, by its name. A handler reads the operands, and sets every
/// result unless the machine has stopped.
class OpTable {
public:
  using Handler = std::function<void(Machine &, Operation *)>;

  /// Adds a handler for the class of op that its second parameter has.
  template <typename Fn>
  void add(Fn fn) {
    using OpTy =
        typename llvm::function_traits<std::decay_t<Fn>>::template arg_t<1>;
    add(OpTy::getOperationName(),
        [fn](Machine &m, Operation *op) { fn(m, cast<OpTy>(op)); });
  }
  void add(StringRef name, Handler handler) {
    handlers[name] = std::move(handler);
  }

  /// Returns null for an unknown op.
  const Handler *find(Operation *op) const;

private:
  llvm::StringMap<Handler> handlers;
};

void addAffineOps(OpTable &table);
void addArithOps(OpTable &table);
void addControlOps(OpTable &table);
void addLinalgOps(OpTable &table);
void addMemRefOps(OpTable &table);
void addMixedOps(OpTable &table);
void addTaskOps(OpTable &table);
void addTensorOps(OpTable &table);
void addVectorMemoryOps(OpTable &table);
void addVectorOps(OpTable &table);
void addViewOps(OpTable &table);

/// Runs any op with the `LinalgOp` interface.
void runStructuredOp(Machine &m, Operation *op);
/// Runs an op whose one result is its first operand.
void forwardOperand(Machine &m, Operation *op);
/// Appends a number or an array to the output, as `vector.print` does.
void print(Machine &m, Datum datum, Type type);
/// Runs the tasks that nothing has awaited.
void finishTasks(Machine &m);
/// The part of `whole` that an op with offsets, sizes and strides names, less
/// the dimensions that `sliceType` drops. It shares the storage.
const Array *getSlice(Machine &m, Operation *op, const Array *whole,
                      Type sliceType);
/// A new buffer of a memref type, with the elements of `source`.
const Array *copyToBuffer(Machine &m, const Array *source, Type type,
                          Storage::Kind kind);
int64_t evaluate(Machine &m, AffineExpr expr, ArrayRef<int64_t> dims,
                 ArrayRef<int64_t> symbols = {});
Indices getRowMajorStrides(ArrayRef<int64_t> sizes);

/// The iterations of one parallel loop that have touched each cell.
struct Accesses {
  static constexpr int64_t none = -1, several = -2;
  int64_t reader = none, writer = none;
};
using AccessLog = DenseMap<const Cell *, Accesses>;
struct Iteration {
  AccessLog *log;
  int64_t number;
};

/// The state of one call or task.
struct Frame {
  DenseMap<Value, Datum> values;
  SmallVector<Storage *> allocas;
  /// The parallel loops around the op that is running.
  SmallVector<Iteration, 2> iterations;
};

/// What a token, a task value or a group stands for.
struct Task {
  Frame frame;
  /// The op at which the body goes on, or null if there is no body.
  Operation *next = nullptr;
  SmallVector<Task *> dependencies;
  /// The task values whose payloads the body has yet to receive.
  Data operands;
  std::optional<int64_t> groupSize;
  std::optional<Data> results;
  bool isRunning = false, isReady = false;
};

/// The state of a run. After a fault every method is still safe to call, but
/// gives meaningless values, and no further op runs.
class Machine {
public:
  Machine(const OpTable &table, Schedule schedule, int64_t stepLimit)
      : schedule(schedule), table(table), stepLimit(stepLimit) {}

  void fail(StringRef kind);
  /// Fails unless `condition` holds, and returns it.
  bool require(bool condition, StringRef kind) {
    if (LLVM_UNLIKELY(!condition))
      fail(kind);
    return condition;
  }
  /// Whether there was a fault, or a failed check is leaving its guard.
  bool hasStopped() const { return !outcome.fault.empty() || failedCheck; }
  /// Counts work or memory, and returns whether the run goes on.
  bool spend(int64_t steps) {
    outcome.steps += steps;
    return require(outcome.steps <= stepLimit, "step limit") && !hasStopped();
  }

  // Values (Machine.cpp).

  Datum get(Value value) const { return frame->values.lookup(value); }
  Data get(ValueRange values) const;
  Cell getCell(Value value) const { return get(value).cell; }
  const Array *getArray(Value value) const { return get(value).array; }
  /// The value of an index or a condition, which must be defined.
  int64_t use(Cell cell) {
    require(cell.defined, "use of an undefined value");
    return cell.bits;
  }
  int64_t getInt(Value value) { return use(getCell(value)); }
  Indices getInts(ValueRange values);
  /// `statics`, with the next of `dynamics` for each dynamic entry.
  Indices getInts(ArrayRef<int64_t> statics, ValueRange dynamics);
  /// Binds a value, after checking the datum against its type.
  void set(Value value, Datum datum);
  void set(ValueRange values, ArrayRef<Datum> data);
  /// The format of a number, or of the elements of an array.
  Format getFormat(Type type);
  /// A number, or an array with storage of the given kind.
  Datum getConstant(Attribute attribute,
                    Storage::Kind kind = Storage::Immutable);

  // Control (Machine.cpp).

  /// Returns the operands of the terminator that leaves the region.
  Data run(Region &region, ArrayRef<Datum> arguments);
  /// Runs a region that takes indices and yields one element.
  Cell runAt(Region &region, ArrayRef<int64_t> indices);
  /// Runs up to the end of the region, or an op of it at which to pause, and
  /// returns that op. Returns null if the machine stops.
  Operation *runFrom(Operation *op,
                     function_ref<bool(Operation *)> pausesAt = nullptr);
  Data call(Operation *function, ArrayRef<Datum> arguments);
  /// Runs `body` one level deeper, unless that could overflow the stack.
  void nest(function_ref<void()> body);

  /// Visits the indices of a shape in row-major order.
  template <typename Fn>
  void forEachIndex(ArrayRef<int64_t> sizes, Fn fn) {
    if (llvm::any_of(sizes, [](int64_t size) { return size <= 0; }))
      return;
    Indices index(sizes.size(), 0);
    while (spend(1)) {
      fn(ArrayRef<int64_t>(index));
      size_t dim = sizes.size();
      for (; dim && ++index[dim - 1] == sizes[dim - 1]; --dim)
        index[dim - 1] = 0;
      if (!dim)
        return;
    }
  }

  // Memory (Memory.cpp).

  /// An array of undefined elements in row-major order.
  Array *allocate(ArrayRef<int64_t> sizes,
                  Storage::Kind kind = Storage::Immutable);
  /// A tensor or vector whose element at each index is `fn(index)`.
  template <typename Fn>
  Array *generate(ArrayRef<int64_t> sizes, Fn fn) {
    Array *array = allocate(sizes);
    Cell *cell = array->getCells().data();
    forEachIndex(array->sizes,
                 [&](ArrayRef<int64_t> index) { *cell++ = fn(index); });
    return array;
  }
  /// Another view of the storage of `base`, with no home.
  Array *view(const Array *base, int64_t offset, ArrayRef<int64_t> sizes,
              ArrayRef<int64_t> strides);
  /// Makes `array`, a view of so many bytes, a buffer of its own: it starts
  /// undefined, and must not read what another has overwritten.
  void separate(Array *array, int64_t bytes);
  /// A copy in row-major order, with no home.
  Array *duplicate(const Array *array, Storage::Kind kind = Storage::Immutable);
  /// What an op writes to update `destination`: a memref itself, or else a
  /// copy with the same home.
  const Array *getUpdated(Value destination);
  int64_t getBytes(const Array *array, Type type);
  void countAllocation(Value buffer);
  void free(const Array *array);

  /// The position of an element, counted in elements as `Array::offset` is.
  int64_t getAddress(const Array *array, ArrayRef<int64_t> index);
  Cell loadAt(const Array *array, int64_t address);
  void storeAt(const Array *array, int64_t address, Cell cell);
  Cell load(const Array *array, ArrayRef<int64_t> index) {
    return loadAt(array, getAddress(array, index));
  }
  void store(const Array *array, ArrayRef<int64_t> index, Cell cell) {
    storeAt(array, getAddress(array, index), cell);
  }
  bool requireShape(ArrayRef<int64_t> found, ArrayRef<int64_t> needed) {
    return require(found == needed, "mismatched shapes");
  }
  void copy(const Array *from, const Array *to);
  /// Notes that an iteration touches a cell, and fails if that is a race.
  void logAccess(Iteration iteration, const Cell *cell, bool writes);

  const Schedule schedule;
  Outcome outcome;
  Frame *frame = nullptr;
  /// The results of the guard that is being left.
  std::optional<Data> failedCheck;
  /// The position in the innermost `linalg` op.
  ArrayRef<int64_t> linalgIndex;
  /// The mask of the enclosing `vector.mask`.
  const Array *mask = nullptr;
  SymbolTableCollection symbols;
  DenseMap<Operation *, Datum> globals;
  std::deque<Task> tasks;
  std::deque<AccessLog> accessLogs;
  int64_t opsRun = 0;

private:
  void checkType(const Array *array, ShapedType type);
  void execute(Operation *op);
  Operation *branch(Operation *op);
  Cell &access(const Array *array, int64_t position, bool writes);

  const OpTable &table;
  const int64_t stepLimit;
  DenseMap<OperationName, const OpTable::Handler *> handlers;
  /// Nothing is reused during a run, so a stale pointer can be diagnosed.
  llvm::BumpPtrAllocatorImpl<llvm::MallocAllocator, 1 << 16> arena;
  Operation *current = nullptr;
  unsigned depth = 0;
  /// What a faulty access reads and writes.
  Cell nowhere;
};

} // namespace mlir::braid::test

#endif // BRAID_TESTS_BUFFERIZE_RANDOM_INTERPRETER_MACHINE_H
