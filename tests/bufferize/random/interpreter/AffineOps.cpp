#include "Machine.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::braid::test;

int64_t test::evaluate(Machine &m, AffineExpr expr, ArrayRef<int64_t> dims,
                       ArrayRef<int64_t> symbols) {
  if (auto dim = dyn_cast<AffineDimExpr>(expr))
    return dims[dim.getPosition()];
  if (auto symbol = dyn_cast<AffineSymbolExpr>(expr))
    return m.require(symbol.getPosition() < symbols.size(), "missing operand")
               ? symbols[symbol.getPosition()]
               : 0;
  if (auto constant = dyn_cast<AffineConstantExpr>(expr))
    return constant.getValue();
  auto binary = cast<AffineBinaryOpExpr>(expr);
  int64_t a = evaluate(m, binary.getLHS(), dims, symbols);
  int64_t b = evaluate(m, binary.getRHS(), dims, symbols);
  if (expr.getKind() == AffineExprKind::Add)
    return uint64_t(a) + b;
  if (expr.getKind() == AffineExprKind::Mul)
    return uint64_t(a) * b;
  if (!m.require(b > 0, "invalid division"))
    return 0;
  if (expr.getKind() == AffineExprKind::Mod)
    return llvm::mod(a, b);
  return expr.getKind() == AffineExprKind::FloorDiv
             ? llvm::divideFloorSigned(a, b)
             : llvm::divideCeilSigned(a, b);
}

static Indices apply(Machine &m, AffineMap map, ValueRange operands) {
  Indices values = m.getInts(operands), results;
  ArrayRef<int64_t> all = values;
  for (AffineExpr expr : map.getResults())
    results.push_back(evaluate(m, expr, all.take_front(map.getNumDims()),
                               all.drop_front(map.getNumDims())));
  return results;
}

static int64_t getLeast(ArrayRef<int64_t> values) {
  return values.empty() ? 0 : *llvm::min_element(values);
}

static int64_t getGreatest(ArrayRef<int64_t> values) {
  return values.empty() ? 0 : *llvm::max_element(values);
}

void test::addAffineOps(OpTable &table) {
  table.add([](Machine &m, affine::AffineApplyOp op) {
    m.set(op.getResult(),
          Cell::of(::apply(m, op.getMap(), op.getOperands())[0]));
  });
  table.add([](Machine &m, affine::AffineMinOp op) {
    m.set(op.getResult(),
          Cell::of(getLeast(::apply(m, op.getMap(), op.getOperands()))));
  });
  table.add([](Machine &m, affine::AffineMaxOp op) {
    m.set(op.getResult(),
          Cell::of(getGreatest(::apply(m, op.getMap(), op.getOperands()))));
  });
  table.add([](Machine &m, affine::AffineLoadOp op) {
    m.set(op.getResult(), m.load(m.getArray(op.getMemRef()),
                                 ::apply(m, op.getMap(), op.getIndices())));
  });
  table.add([](Machine &m, affine::AffineStoreOp op) {
    m.store(m.getArray(op.getMemRef()),
            ::apply(m, op.getMap(), op.getIndices()), m.getCell(op.getValue()));
  });
  table.add([](Machine &m, affine::AffineForOp op) {
    int64_t i = getGreatest(
        ::apply(m, op.getLowerBoundMap(), op.getLowerBoundOperands()));
    int64_t end =
        getLeast(::apply(m, op.getUpperBoundMap(), op.getUpperBoundOperands()));
    Data carried = m.get(op.getInits());
    while (i < end && !m.hasStopped()) {
      carried.insert(carried.begin(), Cell::of(i));
      carried = m.run(op.getRegion(), carried);
      if (llvm::AddOverflow(i, op.getStepAsInt(), i))
        break;
    }
    m.set(op.getResults(), carried);
  });
  table.add([](Machine &m, affine::AffineDelinearizeIndexOp op) {
    Indices basis = m.getInts(op.getStaticBasis(), op.getDynamicBasis());
    int64_t rest = m.getInt(op.getLinearIndex());
    for (unsigned i = op.getNumResults(); i-- > 1;) {
      int64_t size = basis.pop_back_val();
      if (!m.require(size > 0, "invalid division"))
        return;
      m.set(op.getResult(i), Cell::of(llvm::mod(rest, size)));
      rest = llvm::divideFloorSigned(rest, size);
    }
    m.set(op.getResult(0), Cell::of(rest));
  });
  table.add([](Machine &m, affine::AffineLinearizeIndexOp op) {
    Indices basis = m.getInts(op.getStaticBasis(), op.getDynamicBasis());
    uint64_t sum = 0, stride = 1;
    Indices indices = m.getInts(op.getMultiIndex());
    for (int64_t index : llvm::reverse(indices)) {
      sum += index * stride;
      if (!basis.empty())
        stride *= basis.pop_back_val();
    }
    m.set(op.getResult(), Cell::of(sum));
  });
}
