// Includes each header that release 0.1 offers. None may leave this list.

#include "braid/dialect/AsyncModels.h"
#include "braid/dialect/BufferizationModels.h"
#include "braid/dialect/Ops.h"
#include "braid/dialect/TaskEditing.h"
#include "braid/dialect/TaskInterfaces.h"
#include "braid/dialect/arrays/ArrayOps.h"
#include "braid/dialect/guards/GuardOps.h"
#include "braid/runtime/Runtime.h"
#include "braid/runtime/arrays/Arrays.h"
#include "braid/runtime/io/IO.h"
#include "braid/transforms/Pipeline.h"
#include "braid/transforms/Register.h"
#include "braid/transforms/arrays/Passes.h"
#include "braid/transforms/bufferize/Passes.h"
#include "braid/transforms/convert/Passes.h"
#include "braid/transforms/gpu/Passes.h"
#include "braid/transforms/guards/Passes.h"
#include "braid/transforms/inline/Passes.h"
#include "braid/transforms/runtime_calls/RuntimeCalls.h"
#include "braid/transforms/to_llvm/Allocations.h"
#include "braid/transforms/to_llvm/BufferOps.h"
#include "braid/transforms/to_llvm/LibraryNames.h"
#include "braid/transforms/to_llvm/Passes.h"
#include "mlir/Dialect/Async/IR/Async.h"
#include "mlir/Dialect/Bufferization/IR/BufferizableOpInterface.h"
#include "gtest/gtest.h"

using namespace mlir;
using bufferization::BufferizableOpInterface;

/// Whether `Op` has `Interface` after `registerModels`.
template <typename Op, typename Interface>
static bool attaches(void (*registerModels)(DialectRegistry &)) {
  DialectRegistry registry;
  registerModels(registry);
  MLIRContext context(registry, MLIRContext::Threading::DISABLED);
  context.loadDialect<braid::BraidDialect, async::AsyncDialect>();
  return OperationName(Op::getOperationName(), &context)
      .hasInterface<Interface>();
}

TEST(Released, EachFunctionRegistersItsModels) {
  using namespace braid;
  EXPECT_TRUE(
      (attaches<async::ExecuteOp, TaskOpInterface>(registerAsyncModels)));
  EXPECT_TRUE((
      attaches<WhileOp, BufferizableOpInterface>(registerBufferizationModels)));
  EXPECT_TRUE(
      (attaches<MatmulOp, BufferizableOpInterface>(registerArrayExtensions)));
  EXPECT_TRUE(
      (attaches<ReadOp, BufferizableOpInterface>(registerGuardExtensions)));
  EXPECT_FALSE(
      (attaches<ReadOp, BufferizableOpInterface>(registerAsyncModels)));
}
