// Turns waits, assertions and the other uses of handles into runtime calls, and
// gives errors their way out of a function.

#include "braid/transforms/lower_tasks/TaskLowering.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::braid;

bool braid::mayFail(const TaskLowering &lowering, Operation *op) {
  return isa<cf::AssertOp, async::AwaitOp, async::AwaitAllOp>(op) ||
         lowering.checkedCalls.contains(op);
}

namespace {

class RuntimeOpLowering {
public:
  RuntimeOpLowering(TaskLowering &lowering, FunctionOpInterface function)
      : lowering(lowering), function(function), builder(function.getContext()),
        isInTask(lowering.taskBodies.contains(function) ||
                 lowering.checkedFunctions.contains(function)) {}

  LogicalResult run();

private:
  template <typename Function, typename... Arguments>
  Value call(Operation *op, Function callee, const Arguments &...arguments) {
    return lowering.runtime.call(builder, op->getLoc(), callee, arguments...);
  }

  /// An op in a nested region cannot branch out, and so ends the process.
  bool canUnwindFrom(Operation *op) {
    return isInTask && op->getParentOp() == function;
  }

  Value getMessage(Operation *op, const Twine &text);
  Block *getFailureBlock();
  Block *splitHere();
  void checkError(Operation *op, Value error);
  void lowerAssert(cf::AssertOp op);
  Value loadPayload(Operation *op);
  FailureOr<Value> emitReplacement(Operation *op);

  TaskLowering &lowering;
  FunctionOpInterface function;
  OpBuilder builder;
  bool isInTask;
  OwnedHandles owned;
  Block *failureBlock = nullptr;
};

} // namespace

/// Has the form of a compiler's diagnostic, which editors can follow.
Value RuntimeOpLowering::getMessage(Operation *op, const Twine &text) {
  std::string message;
  llvm::raw_string_ostream stream(message);
  if (auto position = op->getLoc()->findInstanceOf<FileLineColRange>())
    stream << position.getFilename().getValue() << ':'
           << position.getStartLine() << ':' << position.getStartColumn()
           << ": ";
  stream << "error: " << text;
  return lowering.runtime.getString(builder, op->getLoc(), message);
}

/// One block serves every failure. Releasing the live handles at each instead
/// would take code quadratic in the number of tasks that a task awaits.
Block *RuntimeOpLowering::getFailureBlock() {
  if (failureBlock)
    return failureBlock;
  OpBuilder::InsertionGuard guard(builder);
  Location loc = function.getLoc();
  failureBlock = builder.createBlock(&function.getFunctionBody(), {},
                                     lowering.pointerType, loc);
  Value error = failureBlock->getArgument(0);
  if (owned.array)
    call(function, BRAID_RUNTIME_FUNCTION(braidReleaseAll), owned.array,
         owned.size);
  SmallVector<Value> results;
  if (lowering.taskBodies.contains(function)) {
    call(function, BRAID_RUNTIME_FUNCTION(braidTaskFail),
         function.getArgument(0), error);
  } else {
    for (Type type : function.getResultTypes().drop_back())
      results.push_back(ub::PoisonOp::create(builder, loc, type));
    results.push_back(error);
  }
  func::ReturnOp::create(builder, loc, results);
  return failureBlock;
}

/// Returns the second half, and leaves the builder at the end of the first.
Block *RuntimeOpLowering::splitHere() {
  Block *first = builder.getBlock();
  Block *second = first->splitBlock(builder.getInsertionPoint());
  builder.setInsertionPointToEnd(first);
  return second;
}

void RuntimeOpLowering::checkError(Operation *op, Value error) {
  if (!canUnwindFrom(op)) {
    call(op, BRAID_RUNTIME_FUNCTION(braidExitOnError), error);
    return;
  }
  Location loc = op->getLoc();
  Value isNull =
      LLVM::ICmpOp::create(builder, loc, LLVM::ICmpPredicate::eq, error,
                           LLVM::ZeroOp::create(builder, loc, error.getType()));
  Block *rest = splitHere();
  cf::CondBranchOp::create(builder, loc, isNull, rest, ValueRange(),
                           getFailureBlock(), error);
  builder.setInsertionPointToStart(rest);
}

void RuntimeOpLowering::lowerAssert(cf::AssertOp op) {
  Location loc = op.getLoc();
  auto getError = [&] {
    return getMessage(op, "assertion failed: " + op.getMsg());
  };
  if (op->getParentOp() != function) {
    Value none = LLVM::ZeroOp::create(builder, loc, lowering.pointerType);
    return checkError(op, LLVM::SelectOp::create(builder, loc, op.getArg(),
                                                 none, getError()));
  }
  Block *rest = splitHere();
  Block *failing = builder.createBlock(rest);
  Value error = getError();
  if (isInTask) {
    call(op, BRAID_RUNTIME_FUNCTION(braidRaise), error);
    cf::BranchOp::create(builder, loc, getFailureBlock(), error);
  } else {
    checkError(op, error);
    LLVM::UnreachableOp::create(builder, loc);
  }
  builder.setInsertionPointAfter(op);
  cf::CondBranchOp::create(builder, loc, op.getArg(), rest, failing);
}

Value RuntimeOpLowering::loadPayload(Operation *op) {
  if (op->use_empty())
    return {};
  return lowering.load(
      builder, op->getLoc(), op->getResult(0).getType(),
      lowering.getPayloadAddress(builder, op->getLoc(), op->getOperand(0)));
}

/// Returns what replaces the op's result, if it has one.
FailureOr<Value> RuntimeOpLowering::emitReplacement(Operation *op) {
  for (Type type : op->getOperandTypes())
    if (auto value = dyn_cast<async::ValueType>(type))
      if (failed(lowering.checkStorable(op, value.getValueType())))
        return failure();

  Value first = op->getNumOperands() ? op->getOperand(0) : Value();
  return llvm::TypeSwitch<Operation *, FailureOr<Value>>(op)
      .Case([&](cf::AssertOp assertion) {
        lowerAssert(assertion);
        return Value();
      })
      .Case([&](ub::PoisonOp) -> Value {
        // Unlike poison, null can be retained and released.
        return LLVM::ZeroOp::create(builder, op->getLoc(),
                                    lowering.pointerType);
      })
      .Case<async::AwaitOp, async::AwaitAllOp>([&](auto) {
        checkError(op, call(op, BRAID_RUNTIME_FUNCTION(braidAwait), first));
        return loadPayload(op);
      })
      .Case([&](async::RuntimeAwaitOp) {
        // Whoever uses this op in place of `async.await` answers for errors.
        call(op, BRAID_RUNTIME_FUNCTION(braidAwait), first);
        call(op, BRAID_RUNTIME_FUNCTION(braidIsError), first);
        return Value();
      })
      .Case([&](async::RuntimeIsErrorOp) {
        return call(op, BRAID_RUNTIME_FUNCTION(braidIsError), first);
      })
      .Case([&](async::RuntimeLoadOp) { return loadPayload(op); })
      .Case([&](async::RuntimeStoreOp store) {
        lowering.store(builder, op->getLoc(), store.getValue(),
                       lowering.getPayloadAddress(builder, op->getLoc(),
                                                  store.getStorage()));
        return Value();
      })
      .Case([&](async::RuntimeSetAvailableOp) {
        return call(op, BRAID_RUNTIME_FUNCTION(braidComplete), first, nullptr);
      })
      .Case([&](async::RuntimeSetErrorOp) {
        return call(op, BRAID_RUNTIME_FUNCTION(braidComplete), first,
                    getMessage(op, "an awaited task was set to fail here"));
      })
      .Case<async::CreateGroupOp, async::RuntimeCreateGroupOp>([&](auto) {
        return call(op, BRAID_RUNTIME_FUNCTION(braidGroupCreate), first);
      })
      .Case<async::AddToGroupOp, async::RuntimeAddToGroupOp>([&](auto add) {
        return call(op, BRAID_RUNTIME_FUNCTION(braidGroupAdd), add.getGroup(),
                    first);
      })
      .Case([&](async::RuntimeNumWorkerThreadsOp) {
        return call(op, BRAID_RUNTIME_FUNCTION(braidNumThreads));
      })
      .Default([&](Operation *) -> FailureOr<Value> {
        return op->emitOpError("belongs to upstream's lowering of tasks; give "
                               "Braid the IR from before "
                               "--async-to-async-runtime");
      });
}

LogicalResult RuntimeOpLowering::run() {
  SmallVector<Operation *> ops;
  function->walk([&](Operation *op) {
    if (mayFail(lowering, op) ||
        isa_and_present<async::AsyncDialect>(op->getDialect()) ||
        (isa<ub::PoisonOp>(op) && isHandle(op->getResult(0).getType())))
      ops.push_back(op);
  });
  owned = countReferences(lowering, function,
                          /*listOwned=*/llvm::any_of(ops, [&](Operation *op) {
                            return mayFail(lowering, op) && canUnwindFrom(op);
                          }));

  // Backwards, each split of a block moves only the ops up to the last split.
  for (Operation *op : llvm::reverse(ops)) {
    builder.setInsertionPointAfter(op);
    if (lowering.checkedCalls.contains(op)) {
      checkError(op, op->getResults().back());
      continue;
    }
    FailureOr<Value> result = emitReplacement(op);
    if (failed(result))
      return failure();
    if (!op->use_empty())
      op->getResult(0).replaceAllUsesWith(castIfNeeded(
          builder, op->getLoc(), *result, op->getResult(0).getType()));
    op->erase();
  }
  return success();
}

LogicalResult braid::lowerRuntimeOps(TaskLowering &lowering,
                                     FunctionOpInterface function) {
  return RuntimeOpLowering(lowering, function).run();
}
