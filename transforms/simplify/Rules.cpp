#include "braid/transforms/simplify/Rules.h"

#include "mlir/Dialect/Complex/IR/Complex.h"

using namespace mlir;
using namespace mlir::braid::simplify;

/// The other folders take `(a - b) + b` for `a`, and `log(exp(a))` too.
static bool isExactOnComplex(Operation *op) {
  return isa<complex::BitcastOp, complex::ConjOp, complex::CreateOp,
             complex::ImOp, complex::NegOp, complex::ReOp>(op);
}

bool braid::simplify::hasFewUsesOfCondition(Operation *branch) {
  constexpr unsigned kMost = 64;
  return llvm::hasNItemsOrLess(branch->getOperand(0).getUses(), kMost);
}

static bool hasStaticResult(Operation *op) {
  auto type = dyn_cast<ShapedType>(op->getResult(0).getType());
  return !type || type.hasStaticShape();
}

ArrayRef<Rule> braid::simplify::getRestrictions() {
  static constexpr Rule rules[] = {
      // It turns `(a - b) - a` into `0 - b`, and a zero needs a size.
      {"arith.subi", "SubISubILHSRHSLHS", hasStaticResult},
      {"cf.cond_br", "CondBranchTruthPropagation", hasFewUsesOfCondition},
  };
  return rules;
}

ArrayRef<RuleTable> braid::simplify::getRuleTables() {
  static constexpr Rule complexRules[] = {{anyOp, folder, isExactOnComplex}};
  static const RuleTable tables[] = {
      // Its rewrites take `to_tensor` and `to_buffer` for casts, but the first
      // is a snapshot and the second a buffer of its own.
      {"bufferization", {}},        {"complex", complexRules},
      {"linalg", getLinalgRules()}, {"memref", getMemRefRules()},
      {"scf", getSCFRules()},       {"tensor", getTensorRules()},
      {"vector", getVectorRules()},
  };
  return tables;
}
