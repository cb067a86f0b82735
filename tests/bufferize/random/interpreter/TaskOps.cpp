// Tasks of the `braid` and `async` dialects. A task pauses only at an await in
// its own blocks; one in a nested region or a callee runs other tasks until it
// can go on.

#include "Machine.h"

#include "braid/dialect/TaskInterfaces.h"
#include "mlir/Dialect/Async/IR/Async.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::braid::test;

static bool isAwait(Operation *op) {
  return isa<AwaitOpInterface, async::AwaitAllOp, async::RuntimeAwaitOp>(op);
}

static Task &createTask(Machine &m) {
  m.spend(32);
  Task &task = m.tasks.emplace_back();
  task.frame.iterations = m.frame->iterations;
  return task;
}

static Task &getTask(Machine &m, Value value) {
  Task *task = m.get(value).task;
  return m.require(task, "use of an undefined value") ? *task : createTask(m);
}

static Datum getPayload(Machine &m, Datum value) {
  size_t number = value.cell.bits;
  if (m.require(value.task && value.task->results &&
                    number < value.task->results->size(),
                "use of an undefined value"))
    return (*value.task->results)[number];
  return {};
}

/// Runs the body up to its end, or an op at which to pause.
static void resume(Machine &m, Task &task,
                   function_ref<bool(Operation *)> pausesAt) {
  llvm::SaveAndRestore outer(m.frame, &task.frame);
  llvm::SaveAndRestore running(task.isRunning, true);
  if (!task.operands.empty()) {
    Data payloads;
    for (Datum operand : std::exchange(task.operands, {}))
      payloads.push_back(getPayload(m, operand));
    m.set(task.next->getBlock()->getArguments(), payloads);
  }
  task.next = m.runFrom(task.next, pausesAt);
  if (!task.next || task.next->getNextNode())
    return;
  task.results = m.get(std::exchange(task.next, nullptr)->getOperands());
  task.isReady = true;
  for (Storage *storage : task.frame.allocas)
    storage->kind = Storage::OutOfScope;
  task.frame = Frame();
}

/// Runs a task and what it needs as far as they can go, and returns whether it
/// is ready.
static bool advance(Machine &m, Task &task) {
  if (task.isReady || task.isRunning || !m.spend(1))
    return task.isReady;
  bool mayStart = false;
  m.nest([&] {
    // A task that runs here may add to a group, which moves its members.
    for (size_t i = 0; i < task.dependencies.size(); ++i)
      if (!advance(m, *task.dependencies[i]))
        return;
    mayStart = true;
    if (task.next)
      resume(m, task, [&](Operation *op) {
        return isAwait(op) && !advance(m, getTask(m, op->getOperand(0)));
      });
  });
  if (task.groupSize)
    return mayStart && int64_t(task.dependencies.size()) >= *task.groupSize;
  return task.isReady;
}

/// Returns whether any op ran.
static bool advanceAll(Machine &m) {
  int64_t before = m.opsRun;
  for (size_t i = 0; i < m.tasks.size() && m.spend(1); ++i)
    advance(m, m.tasks[i]);
  return m.opsRun != before;
}

void test::finishTasks(Machine &m) {
  while (advanceAll(m))
    ;
  for (Task &task : m.tasks)
    m.require(!task.next, "deadlock");
}

static void runAwait(Machine &m, Operation *op) {
  Task &task = getTask(m, op->getOperand(0));
  while (!advance(m, task))
    if (!m.require(advanceAll(m), "deadlock"))
      return;
  if (op->getNumResults())
    m.set(op->getResult(0), getPayload(m, m.get(op->getOperand(0))));
}

/// Sets the results of the op that starts `task`, of which only the first may
/// be a token.
static void start(Machine &m, Operation *op, Task &task) {
  int64_t number = 0;
  for (Value result : op->getResults()) {
    m.set(result, Datum(Cell::of(number), &task));
    number += isa<TaskValueTypeInterface>(result.getType());
  }
  if (m.schedule == Schedule::TasksFirst)
    advance(m, task);
}

static void runExecute(Machine &m, Operation *op) {
  auto execute = cast<TaskOpInterface>(op);
  Task &task = createTask(m);
  Region &body = op->getRegion(0);
  task.next = &body.front().front();
  task.operands = m.get(OperandRange(execute.getTaskOperands()));
  for (Value operand : op->getOperands())
    task.dependencies.push_back(&getTask(m, operand));
  // A loop may bind the outer values anew before the task runs.
  body.walk([&](Operation *user) {
    m.spend(1);
    for (Value value : user->getOperands())
      if (auto found = m.frame->values.find(value);
          found != m.frame->values.end())
        task.frame.values.insert(*found);
  });
  start(m, op, task);
}

/// The body runs at once up to its first await.
static void runAsyncCall(Machine &m, async::CallOp op) {
  Region &body =
      m.symbols.lookupNearestSymbolFrom(op, op.getCalleeAttr())->getRegion(0);
  if (!m.require(!body.empty(), "call of an external function"))
    return;
  Task &task = createTask(m);
  task.next = &body.front().front();
  for (auto [argument, operand] :
       llvm::zip_equal(body.getArguments(), op.getOperands()))
    task.frame.values[argument] = m.get(operand);
  m.nest([&] { resume(m, task, isAwait); });
  start(m, op, task);
}

void test::addTaskOps(OpTable &table) {
  table.add("braid.execute", runExecute);
  table.add("async.execute", runExecute);
  table.add(runAsyncCall);
  for (StringRef name :
       {"braid.await", "async.await", "async.await_all", "async.runtime.await"})
    table.add(name, runAwait);

  table.add([](Machine &m, async::CreateGroupOp op) {
    Task &group = createTask(m);
    group.groupSize = m.getInt(op.getSize());
    m.set(op.getResult(), Datum(Cell(), &group));
  });
  table.add([](Machine &m, async::AddToGroupOp op) {
    Task &group = getTask(m, op.getGroup());
    int64_t rank = group.dependencies.size();
    m.require(rank < group.groupSize, "overfull group");
    group.dependencies.push_back(&getTask(m, op.getOperand()));
    m.set(op.getRank(), Cell::of(rank));
  });

  table.add([](Machine &m, async::RuntimeCreateOp op) {
    m.set(op.getResult(), Datum(Cell::of(0), &createTask(m)));
  });
  table.add([](Machine &m, async::RuntimeSetAvailableOp op) {
    getTask(m, op.getOperand()).isReady = true;
    if (m.schedule == Schedule::TasksFirst)
      advanceAll(m);
  });
  table.add([](Machine &m, async::RuntimeStoreOp op) {
    getTask(m, op.getStorage()).results = Data{m.get(op.getValue())};
  });
  table.add([](Machine &m, async::RuntimeLoadOp op) {
    m.set(op.getResult(), getPayload(m, m.get(op.getStorage())));
  });
}
