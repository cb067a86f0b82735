#ifndef BRAID_TRANSFORMS_LOWER_TASKS_TASKLOWERING_H
#define BRAID_TRANSFORMS_LOWER_TASKS_TASKLOWERING_H

#include "braid/runtime/Runtime.h"
#include "braid/transforms/runtime_calls/RuntimeCalls.h"
#include "braid/transforms/support/Editing.h"
#include "mlir/Conversion/LLVMCommon/TypeConverter.h"
#include "mlir/Dialect/Async/IR/Async.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "llvm/ADT/SetVector.h"

namespace mlir::braid {

/// Tells `--braid-task-coroutines` which functions are task bodies.
constexpr StringLiteral taskBodyAttrName = "braid.task_body";

/// Whether values of `type` are handles: pointers with counted references.
inline bool isHandle(Type type) {
  return isa<async::TokenType, async::ValueType, async::GroupType>(type);
}

/// The pointer type if `type` is that of a handle.
std::optional<Type> convertHandle(Type type);

/// What the steps of the lowering of one module share.
///
/// Handles keep their types until the last step, which lets `countReferences`
/// find them. Before that, a cast of a handle to a pointer gives a reference
/// away, and the opposite cast takes one over unless it is in `borrowed`.
struct TaskLowering {
  explicit TaskLowering(ModuleOp module);

  /// Adds `function` to the module as an internal one, named `<stem>.<number>`.
  void addFunction(func::FuncOp function, const Twine &stem);

  /// Frames are packed, so these assume no alignment.
  Value load(OpBuilder &builder, Location loc, Type type, Value address);
  void store(OpBuilder &builder, Location loc, Value value, Value address);

  /// Where a value's payload lies.
  Value getPayloadAddress(OpBuilder &builder, Location loc, Value handle);

  /// Reports an error at `op` unless a frame can hold a value of `type`.
  LogicalResult checkStorable(Operation *op, Type type);

  ModuleOp module;
  SymbolTable symbols;
  RuntimeCalls runtime;
  LLVMTypeConverter converter;
  Type pointerType;

  /// Functions that the runtime calls with a task as their one argument.
  SetVector<Operation *> taskBodies;
  /// Functions with an error as an added last result, and the calls of them.
  DenseSet<Operation *> checkedFunctions, checkedCalls;
  /// Handles that outlive the function that uses them.
  DenseSet<Value> borrowed;

private:
  unsigned numFunctionsAdded = 0;
};

/// The layout of a task's frame, as `braidTaskCreate` describes it.
class TaskFrame {
public:
  /// `type` has the inputs of the body, of which the first `numDependencies`
  /// are handles to wait for, and the payloads of its results.
  static FailureOr<TaskFrame> get(TaskLowering &lowering, Operation *op,
                                  FunctionType type,
                                  unsigned numDependencies = 0);

  /// Makes a task body of `function`, which has the frame's type.
  void turnIntoBody(func::FuncOp function) const;

  struct Created {
    Value task;
    /// The token, then the values. Null where not wanted.
    SmallVector<Value> handles;
  };

  /// Creates a task that is yet to be started. `body` may be null. `isWanted`
  /// is given positions in `Created::handles`.
  Created create(OpBuilder &builder, Location loc, func::FuncOp body,
                 ValueRange inputs,
                 function_ref<bool(unsigned)> isWanted) const;

private:
  TaskFrame(TaskLowering &lowering, FunctionType type,
            unsigned numDependencies);
  Value getAddress(OpBuilder &builder, Location loc, Value task,
                   int32_t field) const;

  TaskLowering *lowering;
  FunctionType type;
  Type layout;
  SmallVector<int32_t> inputFields, resultFields;
  unsigned numDependencies, numHandleInputs = 0, numNested = 0;
};

/// Moves the body of each `async.execute` and `async.func` into a task body,
/// and gives each `async.runtime.create` a frame.
LogicalResult outlineTasks(TaskLowering &lowering);

/// Lowers `scf` to branches.
LogicalResult flattenControlFlow(ModuleOp module);

/// Whether `op` ends its task or the process when it meets an error.
bool mayFail(const TaskLowering &lowering, Operation *op);

/// Redirects the calls that tasks make of functions that await or assert, to
/// copies that can suspend the task or hand it an error.
void specializeCallees(TaskLowering &lowering);

/// An array on a function's stack that always lists the handles that it owns.
struct OwnedHandles {
  Value array;
  int64_t size = 0;
};

/// Retains and releases the handles of `function`, each after its last use. If
/// `listOwned`, keeps the list that an early exit needs.
OwnedHandles countReferences(TaskLowering &lowering,
                             FunctionOpInterface function, bool listOwned);

/// Replaces every op of `function` that waits, fails or uses a handle.
LogicalResult lowerRuntimeOps(TaskLowering &lowering,
                              FunctionOpInterface function);

} // namespace mlir::braid

#endif // BRAID_TRANSFORMS_LOWER_TASKS_TASKLOWERING_H
