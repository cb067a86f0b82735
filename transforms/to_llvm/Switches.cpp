#include "braid/transforms/to_llvm/Steps.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;

static void narrow(scf::IndexSwitchOp op) {
  OpBuilder builder(op);
  Location loc = op.getLoc();
  auto constant = [&](int64_t value) -> Value {
    return arith::ConstantOp::create(builder, loc, builder.getIndexAttr(value));
  };
  auto choose = [&](Value candidate, Value then, Value otherwise) -> Value {
    Value isEqual = arith::CmpIOp::create(
        builder, loc, arith::CmpIPredicate::eq, op.getArg(), candidate);
    return arith::SelectOp::create(builder, loc, isEqual, then, otherwise);
  };

  // The least 32-bit number stands for the default.
  constexpr int64_t other = std::numeric_limits<int32_t>::min();
  SmallVector<int64_t> cases(op.getCases());
  Value number = constant(other);
  if (llvm::all_of(cases, [](int64_t value) {
        return llvm::isInt<32>(value) && value != other;
      })) {
    Value low = arith::IndexCastOp::create(builder, loc, builder.getI32Type(),
                                           op.getArg());
    Value widened =
        arith::IndexCastOp::create(builder, loc, builder.getIndexType(), low);
    number = choose(widened, op.getArg(), number);
  } else {
    for (auto [position, value] : llvm::enumerate(cases))
      number = choose(constant(std::exchange(value, position)),
                      constant(position), number);
    op.setCases(cases);
  }
  op.getArgMutable().set(number);
}

LogicalResult braid::narrowSwitches(ModuleOp module) {
  module.walk(narrow);
  return success();
}
