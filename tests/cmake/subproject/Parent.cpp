// Succeeds if a generated header of Braid's is found and its models attach.

#include "braid/dialect/TaskInterfaces.h"
#include "braid/dialect/models/AsyncModels.h"
#include "mlir/Dialect/Async/IR/Async.h"

using namespace mlir;

int main() {
  DialectRegistry registry;
  braid::registerAsyncModels(registry);
  MLIRContext context(registry);
  context.loadDialect<async::AsyncDialect>();
  OperationName execute(async::ExecuteOp::getOperationName(), &context);
  return execute.hasInterface<braid::TaskOpInterface>() ? 0 : 1;
}
