#include "braid/transforms/support/Placeholders.h"

#include "braid/dialect/Ops.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Async/IR/Async.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/UB/IR/UBOps.h"

using namespace mlir;
using namespace mlir::braid;

/// A handle is counted wherever it goes, so it has to be a real one.
template <typename Execute, typename Yield>
static Value createIdleTask(OpBuilder &builder, Location loc, Type type) {
  SmallVector<Type, 1> payloads;
  if (auto value = dyn_cast<braid::ValueType>(type))
    payloads.push_back(value.getValueType());
  if (auto value = dyn_cast<async::ValueType>(type))
    payloads.push_back(value.getValueType());
  auto buildBody = [&](OpBuilder &body, Location, ValueRange) {
    Yield::create(body, loc, llvm::map_to_vector(payloads, [&](Type payload) {
                    return createPlaceholder(body, loc, payload);
                  }));
  };
  return Execute::create(builder, loc, TypeRange(payloads), ValueRange(),
                         ValueRange(), buildBody)
      ->getResults()
      .back();
}

Value braid::createPlaceholder(OpBuilder &builder, Location loc, Type type) {
  if (type.isSignlessIntOrIndexOrFloat())
    return arith::ConstantOp::create(builder, loc, builder.getZeroAttr(type));
  if (auto tensor = dyn_cast<RankedTensorType>(type)) {
    SmallVector<Value> sizes;
    if (!tensor.hasStaticShape())
      sizes.assign(tensor.getNumDynamicDims(),
                   createPlaceholder(builder, loc, builder.getIndexType()));
    return tensor::EmptyOp::create(builder, loc, tensor, sizes);
  }
  if (auto tensor = dyn_cast<UnrankedTensorType>(type)) {
    Type ranked = RankedTensorType::get({0}, tensor.getElementType());
    return tensor::CastOp::create(builder, loc, type,
                                  createPlaceholder(builder, loc, ranked));
  }
  if (isa<braid::TokenType, braid::ValueType>(type))
    return createIdleTask<braid::ExecuteOp, braid::YieldOp>(builder, loc, type);
  if (isa<async::TokenType, async::ValueType>(type))
    return createIdleTask<async::ExecuteOp, async::YieldOp>(builder, loc, type);
  if (isa<async::GroupType>(type))
    return async::CreateGroupOp::create(
        builder, loc, type,
        createPlaceholder(builder, loc, builder.getIndexType()));
  return ub::PoisonOp::create(builder, loc, type, nullptr);
}
