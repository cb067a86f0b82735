#include "braid/transforms/bufferize/analysis/LinearIndex.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/IR/AsmState.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::braid::bufferize;

/// How many ops deep an index is followed.
static constexpr unsigned maxDepth = 3;

LinearIndex LinearIndex::get(OpFoldResult index) {
  if (auto value = dyn_cast<Value>(index))
    return get(value, maxDepth);
  return *getConstantIntValue(index);
}

std::optional<LinearIndex> LinearIndex::get(AffineExpr expression,
                                            AffineMap map, ValueRange operands,
                                            unsigned depth) {
  if (auto number = dyn_cast<AffineConstantExpr>(expression))
    return LinearIndex(number.getValue());
  if (auto dim = dyn_cast<AffineDimExpr>(expression))
    return get(operands[dim.getPosition()], depth);
  if (auto symbol = dyn_cast<AffineSymbolExpr>(expression))
    return get(operands[map.getNumDims() + symbol.getPosition()], depth);

  auto binary = cast<AffineBinaryOpExpr>(expression);
  std::optional<LinearIndex> left = get(binary.getLHS(), map, operands, depth);
  std::optional<LinearIndex> right = get(binary.getRHS(), map, operands, depth);
  if (left && right && binary.getKind() == AffineExprKind::Add)
    return *left + *right;
  if (left && right && binary.getKind() == AffineExprKind::Mul &&
      right->getConstant())
    return *left * *right->getConstant();
  return std::nullopt;
}

LinearIndex LinearIndex::get(Value value, unsigned depth) {
  if (std::optional<int64_t> number = getConstantIntValue(value))
    return *number;
  Operation *op = depth ? value.getDefiningOp() : nullptr;
  if (isa_and_present<arith::AddIOp, arith::SubIOp, arith::MulIOp>(op)) {
    LinearIndex left = get(op->getOperand(0), depth - 1);
    LinearIndex right = get(op->getOperand(1), depth - 1);
    if (!isa<arith::MulIOp>(op))
      return isa<arith::AddIOp>(op) ? left + right : left - right;
    if (right.getConstant())
      return left * *right.getConstant();
  } else if (auto apply = dyn_cast_or_null<affine::AffineApplyOp>(op)) {
    if (std::optional<LinearIndex> sum =
            get(apply.getMap().getResult(0), apply.getMap(),
                apply.getOperands(), depth - 1))
      return *sum;
  }
  LinearIndex index;
  index.terms.emplace_back(value, 1);
  return index;
}

LinearIndex LinearIndex::operator+(const LinearIndex &other) const {
  LinearIndex sum = *this;
  sum.constant += other.constant;
  for (auto [value, factor] : other.terms) {
    auto *term = llvm::partition_point(sum.terms, [value = value](auto term) {
      return std::less<>()(term.first.getImpl(), value.getImpl());
    });
    if (term == sum.terms.end() || term->first != value)
      sum.terms.insert(term, {value, factor});
    else if ((term->second += factor) == 0)
      sum.terms.erase(term);
  }
  return sum;
}

LinearIndex LinearIndex::operator*(int64_t factor) const {
  LinearIndex product = *this;
  product.constant *= factor;
  for (auto &term : product.terms)
    term.second *= factor;
  llvm::erase_if(product.terms, [](auto term) { return term.second == 0; });
  return product;
}

std::optional<int64_t> LinearIndex::getConstant() const {
  auto value = static_cast<int64_t>(constant);
  return terms.empty() && llvm::isInt<48>(value) ? std::optional(value)
                                                 : std::nullopt;
}

llvm::hash_code LinearIndex::hash() const {
  return llvm::hash_combine(constant, llvm::hash_combine_range(terms));
}

void LinearIndex::print(raw_ostream &out, AsmState &names) const {
  SmallVector<std::string> parts;
  for (auto [value, factor] : terms) {
    llvm::raw_string_ostream part(parts.emplace_back());
    value.printAsOperand(part, names);
    if (factor != 1)
      part << " * " << static_cast<int64_t>(factor);
  }
  // Addresses differ from run to run.
  llvm::sort(parts);
  if (constant || parts.empty())
    parts.push_back(std::to_string(static_cast<int64_t>(constant)));
  out << llvm::join(parts, " + ");
}

std::optional<int64_t> bufferize::findUpperBound(OpFoldResult size) {
  auto value = dyn_cast<Value>(size);
  Operation *op = value ? value.getDefiningOp() : nullptr;
  if (auto least = dyn_cast_or_null<affine::AffineMinOp>(op))
    for (AffineExpr bound : least.getMap().getResults())
      if (auto number = dyn_cast<AffineConstantExpr>(bound))
        return number.getValue();
  if (isa_and_present<arith::MinSIOp, arith::MinUIOp>(op))
    for (Value bound : op->getOperands())
      if (std::optional<int64_t> number = getConstantIntValue(bound);
          number > 0)
        return number;
  return std::nullopt;
}
