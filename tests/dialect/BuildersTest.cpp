#include "braid/dialect/Ops.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/Verifier.h"

#include <gmock/gmock.h>

using namespace mlir;
using namespace mlir::braid;

namespace {
class Builders : public testing::Test {
protected:
  Builders() {
    context.loadDialect<BraidDialect>();
    builder.setInsertionPointToEnd(module->getBody());
    function = FuncOp::create(builder, loc, "f",
                              builder.getFunctionType({i1, f32}, {f32}));
    builder.setInsertionPointToEnd(function.addEntryBlock());
  }

  bool verifiesReturning(Value result) {
    ReturnOp::create(builder, loc, result);
    return succeeded(verify(*module));
  }

  MLIRContext context;
  OpBuilder builder{&context};
  Location loc = builder.getUnknownLoc();
  Type i1 = builder.getI1Type(), f32 = builder.getF32Type();
  OwningOpRef<ModuleOp> module = ModuleOp::create(loc);
  FuncOp function;
};

TEST_F(Builders, TasksWrapAndUnwrapTheirPayloads) {
  auto empty =
      ExecuteOp::create(builder, loc, TypeRange(), ValueRange(), ValueRange());
  auto first =
      ExecuteOp::create(builder, loc, f32, empty.getToken(), ValueRange(),
                        [&](OpBuilder &body, Location, ValueRange) {
                          YieldOp::create(body, loc, function.getArgument(1));
                        });
  auto second =
      ExecuteOp::create(builder, loc, f32, ValueRange(), first.getBodyResults(),
                        [&](OpBuilder &body, Location, ValueRange payloads) {
                          YieldOp::create(body, loc, payloads);
                        });

  EXPECT_EQ(second.getBodyResults()[0].getType(), ValueType::get(f32));
  EXPECT_EQ(first.getDependencies().size(), 1U);
  EXPECT_FALSE(AwaitOp::create(builder, loc, second.getToken()).getResult());
  EXPECT_TRUE(verifiesReturning(
      AwaitOp::create(builder, loc, second.getBodyResults()[0]).getResult()));
}

TEST_F(Builders, WhileRegionsMayDiffer) {
  auto loop = WhileOp::create(
      builder, loc, f32, function.getArgument(0),
      [&](OpBuilder &before, Location, ValueRange carried) {
        ConditionOp::create(before, loc, carried[0], function.getArgument(1));
      },
      [&](OpBuilder &after, Location, ValueRange) {
        YieldOp::create(after, loc, function.getArgument(0));
      });
  EXPECT_EQ(loop.getBeforeArguments()[0].getType(), i1);
  EXPECT_EQ(loop.getAfterArguments()[0].getType(), f32);
  EXPECT_TRUE(verifiesReturning(loop.getResult(0)));

  auto asLoop = cast<LoopLikeOpInterface>(*loop);
  EXPECT_THAT(llvm::to_vector(asLoop.getInits()),
              testing::ElementsAre(function.getArgument(0)));
  EXPECT_THAT(llvm::to_vector(asLoop.getYieldedValues()),
              testing::ElementsAre(function.getArgument(0)));
}

TEST_F(Builders, CallResolvesToItsFunction) {
  auto call = CallOp::create(builder, loc, function, function.getArguments());
  EXPECT_TRUE(verifiesReturning(call.getResult(0)));
  EXPECT_EQ(cast<CallOpInterface>(*call).resolveCallable(),
            function.getOperation());
}
} // namespace
