#include "Approximations.h"

#include "Lanes.h"
#include "braid/transforms/kernels/Kernel.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/Math/Transforms/Passes.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/Rewrite/PatternApplicator.h"
#include "llvm/Support/MathExtras.h"

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::braid::kernels;

namespace {
struct FloatBuilder : LaneBuilder {
  explicit FloatBuilder(Operation *op)
      : LaneBuilder(
            ImplicitLocOpBuilder(op->getLoc(), op),
            cast<VectorType>(op->getResult(0).getType()).getNumElements()) {}

  Value splat(TypedAttr value) {
    return broadcast(arith::ConstantOp::create(*this, value));
  }
  Value real(float value) { return splat(getF32FloatAttr(value)); }
  Value integer(int32_t value) { return splat(getI32IntegerAttr(value)); }
  Value mul(Value a, Value b) { return arith::MulFOp::create(*this, a, b); }
  Value fma(Value a, Value b, Value c) {
    return math::FmaOp::create(*this, a, b, c);
  }
  Value compare(arith::CmpFPredicate predicate, Value a, float b) {
    return arith::CmpFOp::create(*this, predicate, a, real(b));
  }
  /// The coefficients start with the highest.
  Value polynomial(Value x, ArrayRef<float> coefficients) {
    Value sum = real(coefficients.front());
    for (float coefficient : coefficients.drop_front())
      sum = fma(sum, x, real(coefficient));
    return sum;
  }
};
} // namespace

/// Has the C library compute the lanes of `result` that `isNeeded` names.
static Value callLibrary(FloatBuilder &b, Operation *op, Value isNeeded,
                         Value result) {
  Value any =
      vector::ReductionOp::create(b, vector::CombiningKind::OR, isNeeded);
  auto branch = scf::IfOp::create(b, result.getType(), any, /*withElse=*/true);
  OpBuilder::InsertionGuard guard(b);
  b.setInsertionPointToStart(branch.elseBlock());
  scf::YieldOp::create(b, result);

  b.setInsertionPointToStart(branch.thenBlock());
  Value zero = getIndex(b, b.getLoc(), 0), one = getIndex(b, b.getLoc(), 1);
  auto loop = scf::ForOp::create(b, zero, getIndex(b, b.getLoc(), b.width), one,
                                 result);
  scf::YieldOp::create(b, b.select(isNeeded, loop.getResult(0), result));
  b.setInsertionPointToStart(loop.getBody());
  OpFoldResult lane = loop.getInductionVar();
  Value x = vector::ExtractOp::create(b, op->getOperand(0), lane);
  Operation *scalar = b.clone(*op);
  scalar->setOperand(0, x);
  scalar->getResult(0).setType(x.getType());
  Value filled = vector::InsertOp::create(b, scalar->getResult(0),
                                          loop.getRegionIterArg(0), lane);
  scf::YieldOp::create(b, filled);
  return branch.getResult(0);
}

/// Upstream's subtracts multiples of pi/2 in one step, which leaves only four
/// right digits by x = 1000.
static void approximateSine(Operation *op) {
  FloatBuilder b(op);
  Value x = op->getOperand(0);
  Type integers = b.getVectorType(b.getI32Type());

  // In this sum the last bits count quarter turns.
  constexpr float shift = 0x1.8p23F;
  Value sum = b.fma(x, b.real(2 * llvm::numbers::inv_pif), b.real(shift));
  Value turns = arith::SubFOp::create(b, sum, b.real(shift)), rest = x;
  for (float part : {0x1.921fb6p0F, -0x1.777a5cp-25F, -0x1.ee59dap-50F})
    rest = b.fma(turns, b.real(-part), rest);
  Value quarter = arith::BitcastOp::create(b, integers, sum);
  if (isa<math::CosOp>(op))
    quarter = arith::AddIOp::create(b, quarter, b.integer(1));

  Value square = b.mul(rest, rest);
  Value odd =
      b.polynomial(square, {-1.9515296e-4F, 8.332161e-3F, -1.6666655e-1F});
  Value sine = b.fma(b.mul(rest, square), odd, rest);
  Value cosine = b.polynomial(
      square, {2.4433157e-5F, -1.3887316e-3F, 4.1666646e-2F, -0.5F, 1});
  auto hasBit = [&](int32_t bit) {
    Value masked = arith::AndIOp::create(b, quarter, b.integer(bit));
    return arith::CmpIOp::create(b, arith::CmpIPredicate::ne, masked,
                                 b.integer(0));
  };
  Value result = b.select(hasBit(1), cosine, sine);
  Value negated = arith::NegFOp::create(b, result);
  result = b.select(hasBit(2), negated, result);
  // The reduction loses the sign of a zero.
  if (isa<math::SinOp>(op))
    result = b.select(b.compare(arith::CmpFPredicate::OEQ, x, 0), x, result);

  Value isLarge =
      b.compare(arith::CmpFPredicate::UGT, math::AbsFOp::create(b, x), 0x1p16F);
  op->getResult(0).replaceAllUsesWith(callLibrary(b, op, isLarge, result));
  op->erase();
}

/// Upstream's logarithm takes a subnormal number for the least normal one.
static void normalizeOperand(math::LogOp op) {
  FloatBuilder b(op);
  Value x = op.getOperand();
  Value isTiny = b.compare(arith::CmpFPredicate::OLT, x,
                           std::numeric_limits<float>::min());
  op.setOperand(b.select(isTiny, b.mul(x, b.real(0x1p32F)), x));
  Value none = b.real(0);
  Value excess = b.select(isTiny, b.real(32 * llvm::numbers::ln2f), none);
  b.setInsertionPointAfter(op);
  auto result = arith::SubFOp::create(b, op, excess);
  op.getResult().replaceAllUsesExcept(result, result);
}

void kernels::approximateMath(Block &block) {
  SmallVector<Operation *> ops;
  block.walk([&](Operation *op) {
    if (hasApproximation(op) && isa<VectorType>(op->getResult(0).getType()))
      ops.push_back(op);
  });
  if (ops.empty())
    return;
  RewritePatternSet patterns(ops[0]->getContext());
  populateMathPolynomialApproximationPatterns(patterns);
  FrozenRewritePatternSet frozen(std::move(patterns));
  PatternApplicator upstream(frozen);
  upstream.applyDefaultCostModel();
  PatternRewriter rewriter(ops[0]->getContext());
  for (Operation *op : ops) {
    if (isa<math::CosOp, math::SinOp>(op)) {
      approximateSine(op);
      continue;
    }
    if (auto log = dyn_cast<math::LogOp>(op))
      normalizeOperand(log);
    rewriter.setInsertionPoint(op);
    (void)upstream.matchAndRewrite(op, rewriter);
  }
}
