// The `arith`, `math` and `ub` dialects.

#include "Machine.h"

#include "mlir/Dialect/Arith/IR/Arith.h"

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::braid::test;

/// Sets the result of `op` to `fn` of the elements of its `N` operands, each of
/// which is a number or an array of the result's shape.
template <size_t N, typename Fn>
static void mapElements(Machine &m, Operation *op, Fn fn) {
  std::array<Datum, N> operands;
  std::array<Cell, N> cells;
  const Array *shape = nullptr;
  for (size_t i = 0; i < N; ++i) {
    operands[i] = m.get(op->getOperand(i));
    cells[i] = operands[i].cell;
    if (const Array *array = operands[i].array) {
      if (shape && !m.requireShape(array->sizes, shape->sizes))
        return;
      shape = array;
    }
  }
  if (!shape)
    return m.set(op->getResult(0), fn(cells));

  if (m.mask && !m.requireShape(m.mask->sizes, shape->sizes))
    return;
  Array *result = m.allocate(shape->sizes);
  for (auto [lane, cell] : llvm::enumerate(result->getCells())) {
    if (m.mask && !m.use(m.mask->getCells()[lane]))
      continue;
    for (size_t i = 0; i < N; ++i)
      if (operands[i].array)
        cells[i] = operands[i].array->getCells()[lane];
    cell = fn(cells);
  }
  m.set(op->getResult(0), result);
}

/// As `mapElements`, where `fn` takes a `Number` for each operand, and any
/// undefined operand makes the result undefined.
template <typename Fn>
static void mapNumbers(Machine &m, Operation *op, Fn fn) {
  constexpr size_t count = llvm::function_traits<Fn>::num_args;
  unsigned width = m.getFormat(op->getOperand(0).getType()).width;
  Format format = m.getFormat(op->getResult(0).getType());
  mapElements<count>(m, op, [&](const std::array<Cell, count> &cells) {
    return std::apply(
        [&](auto... cell) {
          return (cell.defined && ...)
                     ? format.encode(fn(Number{cell.bits, width}...))
                     : Cell();
        },
        cells);
  });
}

static bool compare(arith::CmpFPredicate predicate, double a, double b) {
  // Whether each predicate holds if a is less, equal, greater or unordered.
  static constexpr StringLiteral truth[] = {
      "0000", "0100", "0010", "0110", "1000", "1100", "1010", "1110",
      "0101", "0011", "0111", "1001", "1101", "1011", "0001", "1111"};
  return truth[size_t(predicate)][a < b    ? 0
                                  : a == b ? 1
                                  : a > b  ? 2
                                           : 3] == '1';
}

static bool compare(arith::CmpIPredicate predicate, Number a, Number b) {
  return arith::applyCmpPredicate(predicate, APInt(a.width, a.u()),
                                  APInt(b.width, b.u()));
}

static void addIntegerOps(OpTable &table) {
  auto add = [&](StringRef name, auto fn) {
    table.add(name, [fn](Machine &m, Operation *op) { mapNumbers(m, op, fn); });
  };
  add("arith.addi", [](Number a, Number b) { return a.u() + b.u(); });
  add("arith.subi", [](Number a, Number b) { return a.u() - b.u(); });
  add("arith.muli", [](Number a, Number b) { return a.u() * b.u(); });
  add("arith.andi", [](Number a, Number b) { return a.u() & b.u(); });
  add("arith.ori", [](Number a, Number b) { return a.u() | b.u(); });
  add("arith.xori", [](Number a, Number b) { return a.u() ^ b.u(); });
  add("arith.maxsi", [](Number a, Number b) { return std::max(a.s(), b.s()); });
  add("arith.minsi", [](Number a, Number b) { return std::min(a.s(), b.s()); });
  add("arith.maxui", [](Number a, Number b) { return std::max(a.u(), b.u()); });
  add("arith.minui", [](Number a, Number b) { return std::min(a.u(), b.u()); });
  add("arith.shli", [](Number a, Number b) {
    return b.u() < a.width ? std::optional(a.u() << b.u()) : std::nullopt;
  });
  add("arith.shrui", [](Number a, Number b) {
    return b.u() < a.width ? std::optional(a.u() >> b.u()) : std::nullopt;
  });
  add("arith.shrsi", [](Number a, Number b) {
    return b.u() < a.width ? std::optional(a.s() >> b.u()) : std::nullopt;
  });
  for (StringRef name : {"arith.extsi", "arith.trunci"})
    add(name, [](Number a) { return a.s(); });
  table.add("arith.index_cast", [](Machine &m, Operation *op) {
    // Of a memref, it is a view.
    if (isa<MemRefType>(op->getResult(0).getType()))
      return forwardOperand(m, op);
    mapNumbers(m, op, [](Number a) { return a.s(); });
  });
  for (StringRef name : {"arith.extui", "arith.index_castui", "arith.bitcast"})
    add(name, [](Number a) { return a.u(); });

  using Division = int64_t (*)(Number, Number);
  auto addDivision = [&](StringRef name, Division fn) {
    bool isSigned = name.ends_with("si");
    table.add(name, [=](Machine &m, Operation *op) {
      mapNumbers(m, op, [&](Number a, Number b) {
        bool overflows =
            isSigned && b.s() == -1 && a.s() == llvm::minIntN(a.width);
        return m.require(b.bits && !overflows, "invalid division") ? fn(a, b)
                                                                   : 0;
      });
    });
  };
  addDivision("arith.divsi", [](Number a, Number b) { return a.s() / b.s(); });
  addDivision("arith.remsi", [](Number a, Number b) { return a.s() % b.s(); });
  addDivision("arith.divui",
              [](Number a, Number b) -> int64_t { return a.u() / b.u(); });
  addDivision("arith.remui",
              [](Number a, Number b) -> int64_t { return a.u() % b.u(); });
  addDivision("arith.ceildivui", [](Number a, Number b) -> int64_t {
    return llvm::divideCeil(a.u(), b.u());
  });
  addDivision("arith.ceildivsi", [](Number a, Number b) {
    return llvm::divideCeilSigned(a.s(), b.s());
  });
  addDivision("arith.floordivsi", [](Number a, Number b) {
    return llvm::divideFloorSigned(a.s(), b.s());
  });
  table.add([](Machine &m, arith::CmpIOp op) {
    mapNumbers(m, op, [predicate = op.getPredicate()](Number a, Number b) {
      return compare(predicate, a, b);
    });
  });
}

static void addFloatOps(OpTable &table) {
  auto add = [&](StringRef name, auto fn) {
    table.add(name, [fn](Machine &m, Operation *op) { mapNumbers(m, op, fn); });
  };
  add("arith.addf", [](Number a, Number b) { return a.f() + b.f(); });
  add("arith.subf", [](Number a, Number b) { return a.f() - b.f(); });
  add("arith.mulf", [](Number a, Number b) { return a.f() * b.f(); });
  add("arith.divf", [](Number a, Number b) { return a.f() / b.f(); });
  add("arith.negf", [](Number a) { return -a.f(); });
  add("arith.maximumf",
      [](Number a, Number b) { return maximum(a.f(), b.f()); });
  add("arith.minimumf",
      [](Number a, Number b) { return minimum(a.f(), b.f()); });
  add("arith.maxnumf",
      [](Number a, Number b) { return std::fmax(a.f(), b.f()); });
  add("arith.minnumf",
      [](Number a, Number b) { return std::fmin(a.f(), b.f()); });
  add("arith.sitofp", [](Number a) { return double(a.s()); });
  add("arith.uitofp", [](Number a) { return double(a.u()); });
  for (StringRef name : {"arith.extf", "arith.truncf"})
    add(name, [](Number a) { return a.f(); });
  add("math.absf", [](Number a) { return std::fabs(a.f()); });
  add("math.exp", [](Number a) { return std::exp(a.f()); });
  for (StringRef name : {"math.fma", "vector.fma"})
    add(name, [](Number a, Number b, Number c) {
      return std::fma(a.f(), b.f(), c.f());
    });
  table.add([](Machine &m, arith::FPToSIOp op) {
    double limit = std::ldexp(1, m.getFormat(op.getType()).width - 1);
    mapNumbers(m, op, [&](Number a) {
      double whole = std::trunc(a.f());
      return whole >= -limit && whole < limit ? std::optional(int64_t(whole))
                                              : std::nullopt;
    });
  });
  table.add([](Machine &m, arith::CmpFOp op) {
    mapNumbers(m, op, [predicate = op.getPredicate()](Number a, Number b) {
      return compare(predicate, a.f(), b.f());
    });
  });
}

void test::addArithOps(OpTable &table) {
  addIntegerOps(table);
  addFloatOps(table);
  table.add([](Machine &m, arith::ConstantOp op) {
    m.set(op.getResult(), m.getConstant(op.getValue()));
  });
  table.add([](Machine &m, arith::SelectOp op) {
    Datum condition = m.get(op.getCondition());
    if (!condition.array && !op.getType().isIntOrIndexOrFloat())
      return m.set(op.getResult(),
                   m.get(op->getOperand(m.use(condition.cell) ? 1 : 2)));
    mapElements<3>(m, op, [](const std::array<Cell, 3> &cells) {
      return cells[0].defined ? cells[cells[0].bits ? 1 : 2] : Cell();
    });
  });
  table.add("ub.poison", [](Machine &m, Operation *op) {
    Value result = op->getResult(0);
    auto type = dyn_cast<ShapedType>(result.getType());
    if (!type)
      return m.set(result, Cell());
    Indices sizes(type.hasRank() ? type.getShape() : ArrayRef<int64_t>());
    llvm::replace(sizes, ShapedType::kDynamic, int64_t(0));
    m.set(result,
          m.allocate(sizes, isa<BaseMemRefType>(type) ? Storage::Poison
                                                      : Storage::Immutable));
  });
}
