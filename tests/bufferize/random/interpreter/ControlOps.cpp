// Loops, branches, calls and guards.

#include "Machine.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::braid::test;

static void runFor(Machine &m, scf::ForOp op) {
  int64_t i = m.getInt(op.getLowerBound()), end = m.getInt(op.getUpperBound());
  int64_t step = m.getInt(op.getStep());
  m.require(step > 0, "invalid step");
  Data carried = m.get(op.getInitArgs());
  while (i < end && !m.hasStopped()) {
    carried.insert(carried.begin(), Cell::of(i));
    carried = m.run(op.getRegion(), carried);
    if (llvm::AddOverflow(i, step, i))
      break;
  }
  m.set(op.getResults(), carried);
}

static void runWhile(Machine &m, Operation *op) {
  Data carried = m.get(op->getOperands());
  while (!m.hasStopped()) {
    Data passed = m.run(op->getRegion(0), carried);
    if (m.hasStopped())
      return;
    ArrayRef<Datum> values = ArrayRef(passed).drop_front();
    if (!m.use(passed[0].cell))
      return m.set(op->getResults(), values);
    carried = m.run(op->getRegion(1), values);
  }
}

/// Calls `body` with the induction variables of each iteration, in the order
/// that the schedule gives.
static void runParallel(Machine &m, ArrayRef<int64_t> lower,
                        ArrayRef<int64_t> upper, ArrayRef<int64_t> steps,
                        function_ref<void(Data)> body) {
  Indices counts;
  for (auto [first, end, step] : llvm::zip_equal(lower, upper, steps)) {
    int64_t length;
    if (!m.require(step > 0, "invalid step") ||
        !m.require(!llvm::SubOverflow(std::max(end, first), first, length),
                   "size limit"))
      return;
    counts.push_back(llvm::divideCeilSigned(length, step));
  }
  m.spend(8);
  m.frame->iterations.push_back({&m.accessLogs.emplace_back(), 0});
  m.forEachIndex(counts, [&](ArrayRef<int64_t> index) {
    Data variables;
    for (auto [dim, i] : llvm::enumerate(index)) {
      int64_t trip =
          m.schedule == Schedule::TasksFirst ? i : counts[dim] - 1 - i;
      variables.push_back(Cell::of(lower[dim] + trip * steps[dim]));
    }
    body(std::move(variables));
    ++m.frame->iterations.back().number;
  });
  m.frame->iterations.pop_back();
}

/// Each iteration sees the shared tensors as they were before the loop.
static void runForall(Machine &m, scf::ForallOp op) {
  Data shared = m.get(op.getOutputs()), results;
  for (Value output : op.getOutputs())
    results.push_back(m.getUpdated(output));

  auto insertSlice = [&](tensor::ParallelInsertSliceOp insert) {
    auto target = insert ? dyn_cast<BlockArgument>(insert.getDest()) : nullptr;
    if (!m.require(target && target.getOwner() == op.getBody(), "unknown op"))
      return;
    const Array *whole = results[target.getArgNumber() - op.getRank()].array;
    const Array *slice = getSlice(m, insert, whole, insert.getSourceType());
    m.copy(m.getArray(insert.getSource()), slice);
    m.forEachIndex(slice->sizes, [&](ArrayRef<int64_t> index) {
      m.logAccess(m.frame->iterations.back(),
                  &whole->getCells()[m.getAddress(slice, index)],
                  /*writes=*/true);
    });
  };
  runParallel(
      m, m.getInts(op.getStaticLowerBound(), op.getDynamicLowerBound()),
      m.getInts(op.getStaticUpperBound(), op.getDynamicUpperBound()),
      m.getInts(op.getStaticStep(), op.getDynamicStep()), [&](Data arguments) {
        arguments.append(shared);
        m.run(op.getRegion(), arguments);
        for (Operation &insert : op.getTerminator().getYieldingOps())
          if (!m.hasStopped())
            insertSlice(dyn_cast<tensor::ParallelInsertSliceOp>(insert));
      });
  m.set(op.getResults(), results);
}

static void runParallelOp(Machine &m, scf::ParallelOp op) {
  Data results = m.get(op.getInitVals());
  Operation *reduce = op.getBody()->getTerminator();
  runParallel(m, m.getInts(op.getLowerBound()), m.getInts(op.getUpperBound()),
              m.getInts(op.getStep()), [&](const Data &arguments) {
                Data parts = m.run(op.getRegion(), arguments);
                for (auto [i, part] : llvm::enumerate(parts))
                  for (Datum sum :
                       m.run(reduce->getRegion(i), {results[i], part}))
                    results[i] = sum;
              });
  m.set(op.getResults(), results);
}

static void runOnlyRegion(Machine &m, Operation *op) {
  m.set(op->getResults(), m.run(op->getRegion(0), {}));
}

static void runCall(Machine &m, Operation *op) {
  auto call = cast<CallOpInterface>(op);
  m.set(op->getResults(), m.call(call.resolveCallableInTable(&m.symbols),
                                 m.get(call.getArgOperands())));
}

void test::addControlOps(OpTable &table) {
  table.add(runFor);
  table.add(runForall);
  table.add(runParallelOp);
  table.add("scf.while", runWhile);
  table.add("braid.while", runWhile);
  table.add("scf.execute_region", runOnlyRegion);
  table.add("memref.alloca_scope", runOnlyRegion);
  table.add([](Machine &m, scf::IfOp op) {
    Region &taken = op->getRegion(!m.getInt(op.getCondition()));
    if (!taken.empty())
      m.set(op.getResults(), m.run(taken, {}));
  });
  table.add([](Machine &m, scf::IndexSwitchOp op) {
    ArrayRef<int64_t> cases = op.getCases();
    const int64_t *found = llvm::find(cases, m.getInt(op.getArg()));
    Region &taken = found == cases.end()
                        ? op.getDefaultRegion()
                        : op.getCaseRegions()[found - cases.begin()];
    m.set(op.getResults(), m.run(taken, {}));
  });
  table.add("cf.assert", [](Machine &m, Operation *op) {
    m.require(m.getInt(op->getOperand(0)), "failed assertion");
  });

  table.add("func.call", runCall);
  table.add("braid.call", runCall);
  table.add([](Machine &m, func::ConstantOp op) {
    Operation *function =
        m.symbols.lookupNearestSymbolFrom(op, op.getValueAttr());
    m.set(op.getResult(), Cell::of(llvm::bit_cast<intptr_t>(function)));
  });
  table.add([](Machine &m, func::CallIndirectOp op) {
    auto *function =
        llvm::bit_cast<Operation *>(intptr_t(m.getInt(op.getCallee())));
    m.set(op.getResults(), m.call(function, m.get(op.getCalleeOperands())));
  });

  table.add("braid.check", [](Machine &m, Operation *op) {
    if (m.getInt(op->getOperand(0)))
      m.failedCheck = m.get(op->getOperands());
  });
  table.add("braid.guard", [](Machine &m, Operation *op) {
    Data results = m.run(op->getRegion(0), {});
    results.insert(results.begin(), Cell::of(0));
    m.set(op->getResults(),
          std::exchange(m.failedCheck, std::nullopt).value_or(results));
  });
}
