#ifndef BRAID_TASK_INTERFACES_TD
#define BRAID_TASK_INTERFACES_TD

include "mlir/IR/OpBase.td"

def Braid_TaskOpInterface : OpInterface<"TaskOpInterface"> {
  let cppNamespace = "::mlir::braid";
  let description = [{
    An op that runs its one region, of one block, as a task. Its first result
    is a token. Each further result is a task value that holds the
    corresponding operand of the block's terminator. The block has an argument
    for each task operand, which holds that operand's payload.
  }];
  let methods = [
    InterfaceMethod<"The tokens that must be ready before the task starts.",
      "::mlir::MutableOperandRange", "getTaskDependencies">,
    InterfaceMethod<"The task values whose payloads the body receives.",
      "::mlir::MutableOperandRange", "getTaskOperands">,
    InterfaceMethod<"The type of a result of this op that holds `payload`.",
      "::mlir::Type", "getTaskValueType", (ins "::mlir::Type":$payload)>,
    InterfaceMethod<"Builds this dialect's await of a token or task value.",
      "::mlir::Operation *", "createAwait",
      (ins "::mlir::OpBuilder &":$builder, "::mlir::Location":$loc,
           "::mlir::Value":$awaited)>,
  ];
  let extraClassDeclaration = [{
    ::mlir::Block &getTaskBody() { return (*this)->getRegion(0).front(); }
    ::mlir::Value getTaskToken() { return (*this)->getResult(0); }
    ::mlir::ResultRange getTaskResults() {
      return (*this)->getResults().drop_front();
    }
  }];
}

def Braid_AwaitOpInterface : OpInterface<"AwaitOpInterface"> {
  let cppNamespace = "::mlir::braid";
  let description = [{
    An op that waits until its one operand, a token or a task value, is ready.
    Its result, if it has one, is the payload.
  }];
  let extraClassDeclaration = [{
    ::mlir::Value getAwaited() { return (*this)->getOperand(0); }
  }];
}

def Braid_TaskValueTypeInterface : TypeInterface<"TaskValueTypeInterface"> {
  let cppNamespace = "::mlir::braid";
  let description = "A type whose payload a task computes.";
  let methods = [
    InterfaceMethod<"The type of the payload.",
      "::mlir::Type", "getPayloadType">,
    InterfaceMethod<"This type with another payload.",
      "::mlir::Type", "withPayloadType", (ins "::mlir::Type":$payload)>,
  ];
}

#endif // BRAID_TASK_INTERFACES_TD
