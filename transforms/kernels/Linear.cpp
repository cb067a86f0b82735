#include "braid/transforms/kernels/Linear.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "llvm/Support/MathExtras.h"

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::braid::kernels;

Value kernels::getIndex(OpBuilder &builder, Location loc, int64_t value) {
  return arith::ConstantOp::create(builder, loc, builder.getIndexAttr(value));
}

Linear Linear::ofLoop(unsigned loop) {
  Linear result;
  result.factors.resize(loop);
  result.factors.push_back(1);
  return result;
}

void Linear::trim() {
  while (!factors.empty() && factors.back() == 0)
    factors.pop_back();
}

Linear Linear::operator+(const Linear &other) const {
  Linear sum = *this;
  sum.factors.resize(std::max(factors.size(), other.factors.size()));
  for (auto [factor, term] : llvm::zip(sum.factors, other.factors))
    llvm::AddOverflow(factor, term, factor);
  llvm::AddOverflow(offset, other.offset, sum.offset);
  sum.trim();
  return sum;
}

Linear Linear::operator*(int64_t factor) const {
  Linear product = *this;
  for (int64_t &own : product.factors)
    llvm::MulOverflow(own, factor, own);
  llvm::MulOverflow(offset, factor, product.offset);
  product.trim();
  return product;
}

LoopSet Linear::getLoops() const {
  LoopSet loops = 0;
  for (auto [loop, factor] : llvm::enumerate(factors))
    loops |= LoopSet{factor != 0} << loop;
  return loops;
}

std::optional<unsigned> Linear::asLoop() const {
  if (factors.empty() || !(*this == ofLoop(factors.size() - 1)))
    return std::nullopt;
  return factors.size() - 1;
}

std::optional<std::pair<int64_t, int64_t>>
Linear::getRange(ArrayRef<int64_t> extents) const {
  int64_t least = offset, greatest = offset;
  for (auto [factor, extent] : llvm::zip(factors, extents)) {
    int64_t reach = 0, &end = factor < 0 ? least : greatest;
    if (factor && (extent < 1 || llvm::MulOverflow(factor, extent - 1, reach) ||
                   llvm::AddOverflow(end, reach, end)))
      return std::nullopt;
  }
  return std::pair(least, greatest);
}

std::optional<std::pair<Linear, Linear>>
Linear::divide(int64_t divisor, ArrayRef<int64_t> extents) const {
  Linear quotient, remainder = offset;
  for (auto [loop, factor] : llvm::enumerate(factors)) {
    if (factor % divisor == 0)
      quotient = quotient + ofLoop(loop) * (factor / divisor);
    else
      remainder = remainder + ofLoop(loop) * factor;
  }
  auto range = remainder.getRange(extents);
  if (!range)
    return std::nullopt;
  Linear whole = llvm::divideFloorSigned(range->first, divisor);
  if (whole.offset != llvm::divideFloorSigned(range->second, divisor))
    return std::nullopt;
  return std::pair(quotient + whole, remainder + whole * -divisor);
}

Value Linear::materialize(OpBuilder &builder, Location loc,
                          function_ref<Value(unsigned)> getLoopIndex) const {
  Value sum;
  auto add = [&](Value term) {
    sum = sum ? arith::AddIOp::create(builder, loc, sum, term) : term;
  };
  for (auto [loop, factor] : llvm::enumerate(factors)) {
    if (factor == 0)
      continue;
    Value index = getLoopIndex(loop);
    add(factor == 1 ? index
                    : arith::MulIOp::create(builder, loc, index,
                                            getIndex(builder, loc, factor)));
  }
  if (offset || !sum)
    add(getIndex(builder, loc, offset));
  return sum;
}

Indices kernels::getLoopIndices(unsigned numLoops) {
  return llvm::map_to_vector<3>(llvm::seq(numLoops), Linear::ofLoop);
}

static std::optional<Linear> multiply(const Linear &lhs, const Linear &rhs) {
  if (!rhs.getLoops())
    return lhs * rhs.getOffset();
  if (!lhs.getLoops())
    return rhs * lhs.getOffset();
  return std::nullopt;
}

static std::optional<Linear> evaluate(AffineExpr expr, ArrayRef<Linear> dims,
                                      ArrayRef<Linear> symbols) {
  if (auto constant = dyn_cast<AffineConstantExpr>(expr))
    return constant.getValue();
  if (auto dim = dyn_cast<AffineDimExpr>(expr))
    return dims[dim.getPosition()];
  if (auto symbol = dyn_cast<AffineSymbolExpr>(expr))
    return symbols[symbol.getPosition()];
  auto binary = cast<AffineBinaryOpExpr>(expr);
  std::optional<Linear> lhs = evaluate(binary.getLHS(), dims, symbols);
  std::optional<Linear> rhs = evaluate(binary.getRHS(), dims, symbols);
  if (lhs && rhs && expr.getKind() == AffineExprKind::Add)
    return *lhs + *rhs;
  if (lhs && rhs && expr.getKind() == AffineExprKind::Mul)
    return multiply(*lhs, *rhs);
  return std::nullopt;
}

std::optional<Indices> kernels::applyMap(AffineMap map,
                                         ArrayRef<Linear> loops) {
  if (map.getNumSymbols())
    return std::nullopt;
  Indices indices;
  for (AffineExpr expr : map.getResults()) {
    std::optional<Linear> index = evaluate(expr, loops, {});
    if (!index)
      return std::nullopt;
    indices.push_back(*index);
  }
  return indices;
}

static std::optional<Linear> findLinear(Value value, linalg::LinalgOp owner,
                                        ArrayRef<Linear> loops, int &budget) {
  Operation *op = value.getDefiningOp();
  if (!op || !value.getType().isIndex() || --budget < 0)
    return std::nullopt;
  if (std::optional<int64_t> constant = getConstantIntValue(value))
    return *constant;
  if (op->getParentOfType<linalg::LinalgOp>() != owner)
    return std::nullopt;
  if (auto index = dyn_cast<linalg::IndexOp>(op))
    return loops[index.getDim()];
  if (!isa<affine::AffineApplyOp, arith::AddIOp, arith::MulIOp, arith::SubIOp>(
          op))
    return std::nullopt;

  Indices operands;
  for (Value operand : op->getOperands()) {
    std::optional<Linear> linear = findLinear(operand, owner, loops, budget);
    if (!linear)
      return std::nullopt;
    operands.push_back(*linear);
  }
  if (auto apply = dyn_cast<affine::AffineApplyOp>(op))
    return evaluate(apply.getMap().getResult(0), operands,
                    ArrayRef(operands).drop_front(apply.getMap().getNumDims()));
  if (isa<arith::MulIOp>(op))
    return multiply(operands[0], operands[1]);
  return operands[0] + operands[1] * (isa<arith::AddIOp>(op) ? 1 : -1);
}

std::optional<Linear> kernels::getLinear(Value value, linalg::LinalgOp op,
                                         ArrayRef<Linear> loops) {
  // Shared operands would make the search exponential.
  int budget = 64;
  return findLinear(value, op, loops, budget);
}

/// Upstream's search passes over a map that has more than dimensions in it.
std::pair<Value, int64_t> kernels::findExtent(linalg::LinalgOp op,
                                              int64_t loop) {
  for (OpOperand &operand : op->getOpOperands())
    if (auto dim = op.getMatchingIndexingMap(&operand).getResultPosition(
            getAffineDimExpr(loop, op.getContext())))
      return {operand.get(), *dim};
  llvm_unreachable("the verifier finds an extent for each loop");
}
