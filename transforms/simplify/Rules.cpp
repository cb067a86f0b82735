#include "braid/transforms/simplify/Rules.h"

using namespace mlir;
using namespace mlir::braid::simplify;

ArrayRef<RuleTable> braid::simplify::getRuleTables() {
  static const RuleTable tables[] = {
      // Its rewrites take `to_tensor` and `to_buffer` for casts, but the first
      // is a snapshot and the second a buffer of its own.
      {"bufferization", {}},        {"linalg", getLinalgRules()},
      {"memref", getMemRefRules()}, {"scf", getSCFRules()},
      {"tensor", getTensorRules()}, {"vector", getVectorRules()},
  };
  return tables;
}
