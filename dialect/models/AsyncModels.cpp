#include "braid/dialect/models/AsyncModels.h"

#include "braid/dialect/TaskInterfaces.h"
#include "mlir/Dialect/Async/IR/Async.h"

using namespace mlir;
using namespace mlir::braid;

namespace {
struct ExecuteModel
    : TaskOpInterface::ExternalModel<ExecuteModel, async::ExecuteOp> {
  MutableOperandRange getTaskDependencies(Operation *op) const {
    return cast<async::ExecuteOp>(op).getDependenciesMutable();
  }
  MutableOperandRange getTaskOperands(Operation *op) const {
    return cast<async::ExecuteOp>(op).getBodyOperandsMutable();
  }
  Type getTaskValueType(Operation *, Type payload) const {
    return async::ValueType::get(payload);
  }
  Operation *createAwait(Operation *, OpBuilder &builder, Location loc,
                         Value awaited) const {
    return async::AwaitOp::create(builder, loc, awaited);
  }
};

struct AwaitModel
    : AwaitOpInterface::ExternalModel<AwaitModel, async::AwaitOp> {};

struct ValueModel
    : TaskValueTypeInterface::ExternalModel<ValueModel, async::ValueType> {
  Type getPayloadType(Type type) const {
    return cast<async::ValueType>(type).getValueType();
  }
  Type withPayloadType(Type, Type payload) const {
    return async::ValueType::get(payload);
  }
};
} // namespace

void braid::registerAsyncModels(DialectRegistry &registry) {
  registry.addExtension(+[](MLIRContext *context, async::AsyncDialect *) {
    async::ExecuteOp::attachInterface<ExecuteModel>(*context);
    async::AwaitOp::attachInterface<AwaitModel>(*context);
    async::ValueType::attachInterface<ValueModel>(*context);
  });
}
