#include "braid/transforms/simplify/Rules.h"

#include "mlir/Dialect/Complex/IR/Complex.h"

using namespace mlir;
using namespace mlir::braid::simplify;

/// The other folders take `(a - b) + b` for `a`, and `log(exp(a))` too.
static bool isExactOnComplex(Operation *op) {
  return isa<complex::BitcastOp, complex::ConjOp, complex::CreateOp,
             complex::ImOp, complex::NegOp, complex::ReOp>(op);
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
