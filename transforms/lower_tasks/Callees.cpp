// A function that a task calls may await or fail an assertion, and either must
// reach the task, as it would had the call been inlined.

#include "braid/transforms/lower_tasks/TaskLowering.h"
#include "braid/transforms/support/FunctionGraph.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "llvm/ADT/MapVector.h"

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

  void addDispatchers();
  bool reachesCaller(Operation *op);
  void findEffects();
  func::FuncOp getCallee(Operation *op);
  const Copy &getCopy(func::FuncOp callee);
  void callAsTask(Operation *call, const Copy &copy, Value caller);
  void callChecked(Operation *call, const Copy &copy);

  TaskLowering &lowering;
  DenseMap<Type, func::FuncOp> dispatchers;
  DenseMap<Operation *, Effect> effects;
  DenseMap<Operation *, Copy> copies;
  SmallVector<Operation *> worklist;
};

} // namespace

/// Marks the call that a dispatcher makes when it knows no better.
static constexpr StringLiteral unknownCalleeAttrName = "braid.unknown_callee";

/// Returns a function that takes the operands of an indirect call, and calls
/// whichever of `candidates` the pointer names directly.
static func::FuncOp createDispatcher(TaskLowering &lowering, FunctionType type,
                                     ArrayRef<func::FuncOp> candidates) {
  Location loc = lowering.module.getLoc();
  OpBuilder builder(type.getContext());
  SmallVector<Type> inputs = {type};
  llvm::append_range(inputs, type.getInputs());
  auto dispatcher = func::FuncOp::create(
      loc, "", builder.getFunctionType(inputs, type.getResults()));
  lowering.addFunction(dispatcher, "braid.dispatch");
  builder.setInsertionPointToStart(dispatcher.addEntryBlock());
  Value callee = dispatcher.getArgument(0);
  ValueRange arguments = dispatcher.getArguments().drop_front();

  for (func::FuncOp candidate : candidates) {
    Value address =
        func::ConstantOp::create(builder, loc, type, candidate.getSymName());
    Value left = castIfNeeded(builder, loc, callee, lowering.pointerType);
    Value right = castIfNeeded(builder, loc, address, lowering.pointerType);
    Value matches = LLVM::ICmpOp::create(builder, loc, LLVM::ICmpPredicate::eq,
                                         left, right);
    Block *hit = dispatcher.addBlock(), *miss = dispatcher.addBlock();
    cf::CondBranchOp::create(builder, loc, matches, hit, miss);
    builder.setInsertionPointToStart(hit);
    func::ReturnOp::create(
        builder, loc,
        func::CallOp::create(builder, loc, candidate, arguments).getResults());
    builder.setInsertionPointToStart(miss);
  }
  auto call = func::CallIndirectOp::create(builder, loc, callee, arguments);
  call->setDiscardableAttr(unknownCalleeAttrName, builder.getUnitAttr());
  func::ReturnOp::create(builder, loc, call.getResults());
  return dispatcher;
}

void CalleeSpecializer::addDispatchers() {
  llvm::MapVector<FunctionType, SetVector<func::FuncOp>> addressTaken;
  for (auto function : lowering.module.getOps<FunctionOpInterface>()) {
    function->walk([&](func::ConstantOp constant) {
      auto target = lowering.symbols.lookup<func::FuncOp>(constant.getValue());
      if (!target.isExternal() && !lowering.taskBodies.contains(target))
        addressTaken[target.getFunctionType()].insert(target);
    });
  }
  for (auto &[type, candidates] : addressTaken)
    dispatchers[type] =
        createDispatcher(lowering, type, candidates.getArrayRef());
}

/// Returns a function that does the work of `op` given its operands, or null.
func::FuncOp CalleeSpecializer::getCallee(Operation *op) {
  if (auto call = dyn_cast<func::CallOp>(op))
    return lowering.symbols.lookup<func::FuncOp>(
        call.getCalleeAttr().getAttr());
  if (isa<func::CallIndirectOp>(op) && !op->hasAttr(unknownCalleeAttrName))
    return dispatchers.lookup(op->getOperand(0).getType());
  return {};
}

/// Whether the effects of `op` can be handed to the caller of its function.
bool CalleeSpecializer::reachesCaller(Operation *op) {
  auto function = dyn_cast_or_null<func::FuncOp>(op->getParentOp());
  // Such a result lives on the callee's stack, and has no value to return on
  // failure.
  return function && function->getParentOp() == lowering.module &&
         llvm::none_of(function.getResultTypes(),
                       llvm::IsaPred<UnrankedMemRefType>);
}

void CalleeSpecializer::findEffects() {
  SmallVector<std::pair<Operation *, Effect>> found;
  FunctionGraph graph(lowering.module, [&](Operation *op,
                                           FunctionGraph::AddCallee addCallee) {
    if (!reachesCaller(op))
      return;
    if (func::FuncOp callee = getCallee(op))
      addCallee(callee);
    else if (isa<async::AwaitOp, async::AwaitAllOp, async::RuntimeAwaitOp>(op))
      found.emplace_back(op->getParentOp(), Effect::Waits);
    else if (mayFail(lowering, op))
      found.emplace_back(op->getParentOp(), Effect::Fails);
  });
  while (!found.empty()) {
    auto [function, effect] = found.pop_back_val();
    Effect &known = effects[function];
    if (known >= effect)
      continue;
    known = effect;
    for (const FunctionGraph::Call &call : graph.lookup(function)->callers)
      found.emplace_back(call.caller->op, effect);
  }
}

/// A frame would pass on the pointer where the callee expects a copy.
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

void CalleeSpecializer::callAsTask(Operation *call, const Copy &copy,
                                   Value caller) {
  OpBuilder builder(call);
  Location loc = call->getLoc();
  // A value is ready with its token, so one of them is enough to wait on.
  bool needsToken = call->getNumResults() == 0;
  TaskFrame::Created created = copy.frame->create(
      builder, loc, copy.function, call->getOperands(),
      [&](unsigned index) { return index > 0 || needsToken; });
  lowering.runtime.call(builder, loc, BRAID_RUNTIME_FUNCTION(braidTaskCall),
                        created.task, caller);
  ArrayRef<Value> handles = ArrayRef(created.handles).drop_front(!needsToken);
  SmallVector<Value> results =
      async::AwaitOp::create(builder, loc, handles.front())->getResults();
  for (Value handle : handles.drop_front())
    results.push_back(async::RuntimeLoadOp::create(
        builder, loc, call->getResult(results.size()).getType(), handle));
  call->replaceAllUsesWith(results);
  call->erase();
}

void CalleeSpecializer::callChecked(Operation *call, const Copy &copy) {
  OpBuilder builder(call);
  auto checked = func::CallOp::create(builder, call->getLoc(), copy.function,
                                      call->getOperands());
  if (auto direct = dyn_cast<func::CallOp>(call))
    checked.setArgAttrsAttr(direct.getArgAttrsAttr());
  lowering.checkedCalls.insert(checked);
  call->replaceAllUsesWith(checked.getResults().drop_back());
  call->erase();
}

void CalleeSpecializer::run() {
  addDispatchers();
  findEffects();
  while (!worklist.empty()) {
    auto function = cast<func::FuncOp>(worklist.pop_back_val());
    for (Operation *call :
         llvm::to_vector(function.getOps<CallOpInterface>())) {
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
                     : LLVM::ZeroOp::create(builder, call->getLoc(),
                                            lowering.pointerType));
    }
  }
}

void braid::specializeCallees(TaskLowering &lowering) {
  if (!lowering.taskBodies.empty())
    CalleeSpecializer(lowering).run();
}
