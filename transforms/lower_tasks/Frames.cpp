// How values get into and out of a task's frame.

#include "braid/transforms/lower_tasks/TaskLowering.h"

using namespace mlir;
using namespace mlir::braid;

FailureOr<TaskFrame> TaskFrame::get(TaskLowering &lowering, Operation *op,
                                    FunctionType type,
                                    unsigned numDependencies) {
  for (Type part :
       llvm::concat<const Type>(type.getInputs(), type.getResults()))
    if (failed(lowering.checkStorable(op, part)))
      return failure();
  // Its descriptor lies on a stack that is gone when the task ends.
  if (llvm::any_of(type.getResults(), llvm::IsaPred<UnrankedMemRefType>))
    return op->emitError("a task cannot return an unranked memref; cast it "
                         "after the await");
  return TaskFrame(lowering, type, numDependencies);
}

TaskFrame::TaskFrame(TaskLowering &lowering, FunctionType type,
                     unsigned numDependencies)
    : lowering(&lowering), type(type), inputFields(type.getNumInputs()),
      resultFields(type.getNumResults()), numDependencies(numDependencies) {
  MLIRContext *context = type.getContext();
  Type pointer = lowering.pointerType;
  auto pack = [&](ArrayRef<Type> members) {
    return LLVM::LLVMStructType::getLiteral(context, members,
                                            /*isPacked=*/true);
  };

  SmallVector<Type> fields = {pointer};
  auto addInputs = [&](bool handles) {
    for (auto [input, field] : llvm::zip(type.getInputs(), inputFields)) {
      if (isHandle(input) != handles)
        continue;
      field = fields.size();
      fields.push_back(lowering.converter.convertType(input));
      numHandleInputs += handles;
    }
  };
  auto addResults = [&](bool handles) {
    for (auto [result, field] : llvm::zip(type.getResults(), resultFields)) {
      if (isHandle(result) != handles)
        continue;
      field = fields.size();
      // The empty array pads the payload, to keep the next handle aligned.
      fields.push_back(LLVM::LLVMStructType::getLiteral(
          context, {pack({pointer, lowering.converter.convertType(result)}),
                    LLVM::LLVMArrayType::get(pointer, 0)}));
      numNested += handles;
    }
  };
  addInputs(/*handles=*/true);
  addResults(/*handles=*/true);
  addResults(/*handles=*/false);
  addInputs(/*handles=*/false);
  layout = pack(fields);
}

Value TaskFrame::getAddress(OpBuilder &builder, Location loc, Value task,
                            int32_t field) const {
  return LLVM::GEPOp::create(builder, loc, lowering->pointerType, layout, task,
                             ArrayRef<LLVM::GEPArg>{0, field});
}

void TaskFrame::turnIntoBody(func::FuncOp function) const {
  Block &entry = function.front();
  auto builder = OpBuilder::atBlockBegin(&entry);
  Value task = entry.addArgument(lowering->pointerType, function.getLoc());
  for (auto [argument, field] :
       llvm::zip_first(entry.getArguments().drop_back(), inputFields)) {
    if (argument.use_empty())
      continue;
    Location loc = argument.getLoc();
    Value input = lowering->load(builder, loc, argument.getType(),
                                 getAddress(builder, loc, task, field));
    argument.replaceAllUsesWith(input);
    if (isHandle(input.getType()))
      lowering->borrowed.insert(input);
  }
  entry.eraseArguments(0, inputFields.size());

  for (Block &block : function) {
    Operation *exit = block.getTerminator();
    if (!isa<func::ReturnOp, async::YieldOp, async::ReturnOp>(exit))
      continue;
    Location loc = exit->getLoc();
    builder.setInsertionPoint(exit);
    for (auto [value, field] :
         llvm::zip_equal(exit->getOperands(), resultFields))
      lowering->store(builder, loc, value,
                      lowering->getPayloadAddress(
                          builder, loc, getAddress(builder, loc, task, field)));
    func::ReturnOp::create(builder, loc);
    exit->erase();
  }

  function.removeArgAttrsAttr();
  function.removeResAttrsAttr();
  function.setFunctionType(builder.getFunctionType(task.getType(), {}));
  function->setDiscardableAttr(taskBodyAttrName, builder.getUnitAttr());
  lowering->taskBodies.insert(function);
}

TaskFrame::Created
TaskFrame::create(OpBuilder &builder, Location loc, func::FuncOp body,
                  ValueRange inputs,
                  function_ref<bool(unsigned)> isWanted) const {
  Type pointer = lowering->pointerType;
  Value null = LLVM::ZeroOp::create(builder, loc, pointer);
  Value entry = null;
  if (body)
    entry = func::ConstantOp::create(
        builder, loc, builder.getFunctionType(pointer, {}), body.getSymName());
  // Only LLVM knows the target's sizes.
  Value bytes = LLVM::PtrToIntOp::create(
      builder, loc, builder.getI64Type(),
      LLVM::GEPOp::create(builder, loc, pointer, layout, null,
                          ArrayRef<LLVM::GEPArg>{1}));
  unsigned numHandles = 1 + resultFields.size();
  Value task = lowering->runtime.call(
      builder, loc, BRAID_RUNTIME_FUNCTION(braidTaskCreate), entry, bytes,
      numDependencies, numHandleInputs, numNested,
      llvm::count_if(llvm::seq(numHandles), isWanted));
  for (auto [input, field] : llvm::zip_equal(inputs, inputFields))
    lowering->store(builder, loc, input, getAddress(builder, loc, task, field));

  SmallVector<Value> handles(numHandles);
  if (isWanted(0))
    handles[0] =
        castIfNeeded(builder, loc, task, builder.getType<async::TokenType>());
  for (auto [index, payload, field] :
       llvm::enumerate(type.getResults(), resultFields)) {
    if (!isWanted(index + 1))
      continue;
    Value address = getAddress(builder, loc, task, field);
    lowering->store(builder, loc, lowering->load(builder, loc, pointer, task),
                    address);
    handles[index + 1] =
        castIfNeeded(builder, loc, address, async::ValueType::get(payload));
  }
  return {task, std::move(handles)};
}
