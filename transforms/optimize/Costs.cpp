#include "Costs.h"

#include "braid/transforms/kernels/Kernel.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Complex/IR/Complex.h"
#include "mlir/Dialect/Math/IR/Math.h"

using namespace mlir;
using namespace mlir::braid;

double optimize::getCost(Operation *op, int64_t lanes, bool fastMath) {
  constexpr double libraryCall = 30, polynomial = 20, division = 8;
  if (op->hasTrait<OpTrait::ConstantLike>() ||
      op->hasTrait<OpTrait::IsTerminator>() ||
      isa<complex::CreateOp, complex::ImOp, complex::ReOp>(op))
    return 0;
  if (kernels::mayTrap(op))
    return 2 * division * static_cast<double>(lanes);
  if (isa<arith::DivFOp, math::SqrtOp>(op))
    return division;
  if (isa<math::RsqrtOp>(op))
    return 2 * division;
  if (isa<complex::AddOp, complex::ConjOp, complex::NegOp, complex::SubOp>(op))
    return 2;
  if (isa<complex::MulOp, arith::MaximumFOp, arith::MinimumFOp>(op))
    return 4;
  if (isa<complex::AbsOp, complex::DivOp>(op))
    return 4 * division;
  if (fastMath && lanes > 1 && kernels::hasApproximation(op))
    return polynomial;
  if (isa_and_present<complex::ComplexDialect, math::MathDialect>(
          op->getDialect()) &&
      !isa<math::AbsFOp, math::AbsIOp, math::CeilOp, math::CopySignOp,
           math::CtPopOp, math::FloorOp, math::FmaOp, math::RoundEvenOp,
           math::TruncOp>(op))
    return libraryCall * static_cast<double>(lanes);
  return 1;
}

int64_t optimize::guessSize(int64_t size) {
  return ShapedType::isDynamic(size) ? 384 : size;
}

double optimize::guessProduct(ArrayRef<int64_t> sizes) {
  double product = 1;
  for (int64_t size : sizes)
    product *= static_cast<double>(guessSize(size));
  return product;
}
