#include "VectorValues.h"

namespace mlir::braid::test::generator {

string constantVector(Writer &w, const Type &type, bool isSplat) {
  return w.value("arith.constant {0} : {1}", w.dense(type, isSplat),
                 type.vector());
}

string opaqueVector(Writer &w, const Type &type) {
  string splat = w.value("vector.broadcast {0} : {1} to {2}",
                         w.narrow(w.scope.number, type.element), type.element,
                         type.vector());
  return w.value("arith.xori {0}, {1} : {2}", splat,
                 constantVector(w, type, /*isSplat=*/false), type.vector());
}

string anyMask(Writer &w, const Integers &sizes) {
  Type type = Type::get(sizes, "i1");
  if (sizes.empty() || w.oneIn(8))
    return opaqueVector(w, type);
  unsigned kind = w.roll(6);
  Integers bounds;
  for (int64_t size : sizes)
    bounds.push_back(kind == 0 ? 0 : kind == 1 ? size : w.between(1, size));
  if (w.oneIn(3))
    return w.value("vector.constant_mask [{0}] : {1}", bounds, type.vector());
  Strings operands;
  for (int64_t bound : bounds)
    operands.push_back(w.operand(bound + (w.oneIn(8) ? w.between(-2, 2) : 0)));
  return w.value("vector.create_mask {0} : {1}", operands, type.vector());
}

} // namespace mlir::braid::test::generator
