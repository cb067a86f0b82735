// A function that a task calls may await or fail an assertion, and either must
// reach the task, as it would had the call been inlined.

#include "braid/transforms/lower_tasks/TaskLowering.h"

using namespace mlir;
using namespace mlir::braid;

namespace {

/// In increasing order: a wait can also end in an error.
enum class Effect { None, Fails, Waits };

class CalleeSpecializer {
public:
  explicit CalleeSpecializer(TaskLowering &lowering)
      : lowering(lowering), worklist(lowering.taskBodies.getArrayRef()) {}

  void run();

private:
  struct Copy {
    func::FuncOp function;
    /// Set if the copy is a task body.
    std::optional<TaskFrame> frame;
  };

  void findEffects();
  func::FuncOp getCallee(func::CallOp call);
  const Copy &getCopy(func::FuncOp callee);
  void callAsTask(func::CallOp call, const Copy &copy, Value caller);
  void callChecked(func::CallOp call, const Copy &copy);

  TaskLowering &lowering;
  DenseMap<Operation *, Effect> effects;
  DenseMap<Operation *, Copy> copies;
  SmallVector<Operation *> worklist;
};

} // namespace

func::FuncOp CalleeSpecializer::getCallee(func::CallOp call) {
  return lowering.symbols.lookup<func::FuncOp>(call.getCalleeAttr().getAttr());
}

void CalleeSpecializer::findEffects() {
  DenseMap<Operation *, SmallVector<func::FuncOp>> callers;
  SmallVector<std::pair<func::FuncOp, Effect>> found;
  for (auto function : lowering.module.getOps<func::FuncOp>()) {
    // Such a result lives on the callee's stack, and has no value to return
    // on failure.
    if (llvm::any_of(function.getResultTypes(),
                     llvm::IsaPred<UnrankedMemRefType>))
      continue;
    for (Operation &op : function.getOps()) {
      if (auto call = dyn_cast<func::CallOp>(op))
        callers[getCallee(call)].push_back(function);
      else if (isa<async::AwaitOp, async::AwaitAllOp, async::RuntimeAwaitOp>(
                   op))
        found.emplace_back(function, Effect::Waits);
      else if (mayFail(lowering, &op))
        found.emplace_back(function, Effect::Fails);
    }
  }
  while (!found.empty()) {
    auto [function, effect] = found.pop_back_val();
    Effect &known = effects[function];
    if (known >= effect)
      continue;
    known = effect;
    for (func::FuncOp caller : callers[function])
      found.emplace_back(caller, effect);
  }
}

/// A frame would pass on the pointer where the callee expects its own copy.
static bool takesCopyOnStack(func::FuncOp function) {
  return llvm::any_of(llvm::seq(function.getNumArguments()), [&](unsigned i) {
    return function.getArgAttr(i, LLVM::LLVMDialect::getByValAttrName());
  });
}

static void addErrorResult(func::FuncOp function, Type pointerType) {
  (void)function.insertResult(function.getNumResults(), pointerType, {});
  for (auto exit : function.getOps<func::ReturnOp>()) {
    OpBuilder builder(exit);
    exit.getOperandsMutable().append(
        Value(LLVM::ZeroOp::create(builder, exit.getLoc(), pointerType)));
  }
}

const CalleeSpecializer::Copy &CalleeSpecializer::getCopy(func::FuncOp callee) {
  Copy &copy = copies[callee];
  if (copy.function)
    return copy;
  copy.function = callee.clone();
  copy.function->removeAttr(LLVM::LLVMDialect::getEmitCWrapperAttrName());
  lowering.addFunction(copy.function, callee.getSymName() + ".in_task");
  worklist.push_back(copy.function);

  FunctionType type = callee.getFunctionType();
  auto isStorable = [&](Type part) {
    return lowering.converter.convertType(part);
  };
  if (effects.lookup(callee) == Effect::Waits && !takesCopyOnStack(callee) &&
      llvm::all_of(type.getInputs(), isStorable) &&
      llvm::all_of(type.getResults(), isStorable)) {
    copy.frame = *TaskFrame::get(lowering, callee, type);
    copy.frame->turnIntoBody(copy.function);
  } else {
    addErrorResult(copy.function, lowering.pointerType);
    lowering.checkedFunctions.insert(copy.function);
  }
  return copy;
}

void CalleeSpecializer::callAsTask(func::CallOp call, const Copy &copy,
                                   Value caller) {
  OpBuilder builder(call);
  Location loc = call.getLoc();
  // A value is ready with its token, so one of them is enough to wait on.
  bool needsToken = call.getNumResults() == 0;
  TaskFrame::Created created = copy.frame->create(
      builder, loc, copy.function, call.getOperands(),
      [&](unsigned index) { return index > 0 || needsToken; });
  lowering.runtime.call(builder, loc, BRAID_RUNTIME_FUNCTION(braidTaskCall),
                        created.task, caller);
  ArrayRef<Value> handles = ArrayRef(created.handles).drop_front(!needsToken);
  SmallVector<Value> results =
      async::AwaitOp::create(builder, loc, handles.front())->getResults();
  for (Value handle : handles.drop_front())
    results.push_back(async::RuntimeLoadOp::create(
        builder, loc, call.getType(results.size()), handle));
  call->replaceAllUsesWith(results);
  call.erase();
}

void CalleeSpecializer::callChecked(func::CallOp call, const Copy &copy) {
  OpBuilder builder(call);
  auto checked = func::CallOp::create(builder, call.getLoc(), copy.function,
                                      call.getOperands());
  checked.setArgAttrsAttr(call.getArgAttrsAttr());
  lowering.checkedCalls.insert(checked);
  call->replaceAllUsesWith(checked.getResults().drop_back());
  call.erase();
}

void CalleeSpecializer::run() {
  findEffects();
  while (!worklist.empty()) {
    auto function = cast<func::FuncOp>(worklist.pop_back_val());
    for (func::CallOp call : llvm::to_vector(function.getOps<func::CallOp>())) {
      func::FuncOp callee = getCallee(call);
      if (effects.lookup(callee) == Effect::None)
        continue;
      const Copy &copy = getCopy(callee);
      if (!copy.frame) {
        callChecked(call, copy);
        continue;
      }
      OpBuilder builder(call);
      callAsTask(call, copy,
                 lowering.taskBodies.contains(function)
                     ? Value(function.getArgument(0))
                     : LLVM::ZeroOp::create(builder, call.getLoc(),
                                            lowering.pointerType));
    }
  }
}

void braid::specializeCallees(TaskLowering &lowering) {
  if (!lowering.taskBodies.empty())
    CalleeSpecializer(lowering).run();
}
