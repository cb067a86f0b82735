#include "braid/transforms/lower_tasks/TaskLowering.h"

using namespace mlir;
using namespace mlir::braid;

std::optional<Type> braid::convertHandle(Type type) {
  if (!isHandle(type))
    return std::nullopt;
  return LLVM::LLVMPointerType::get(type.getContext());
}

TaskLowering::TaskLowering(ModuleOp module)
    : module(module), symbols(module), runtime(symbols),
      converter(module.getContext(),
                LowerToLLVMOptions(module.getContext(), DataLayout(module))),
      pointerType(LLVM::LLVMPointerType::get(module.getContext())) {
  converter.addConversion(convertHandle);
}

void TaskLowering::addFunction(func::FuncOp function, const Twine &stem) {
  function.setSymName((stem + "." + Twine(numFunctionsAdded++)).str());
  function.setPrivate();
  function->setDiscardableAttr(
      "llvm.linkage",
      LLVM::LinkageAttr::get(module.getContext(), LLVM::Linkage::Internal));
  symbols.insert(function);
}

Value TaskLowering::load(OpBuilder &builder, Location loc, Type type,
                         Value address) {
  Value stored = LLVM::LoadOp::create(builder, loc, converter.convertType(type),
                                      address, /*alignment=*/1);
  return castIfNeeded(builder, loc, stored, type);
}

void TaskLowering::store(OpBuilder &builder, Location loc, Value value,
                         Value address) {
  Type stored = converter.convertType(value.getType());
  LLVM::StoreOp::create(builder, loc, castIfNeeded(builder, loc, value, stored),
                        address, /*alignment=*/1);
}

Value TaskLowering::getPayloadAddress(OpBuilder &builder, Location loc,
                                      Value handle) {
  return LLVM::GEPOp::create(builder, loc, pointerType, pointerType,
                             castIfNeeded(builder, loc, handle, pointerType),
                             ArrayRef<LLVM::GEPArg>{1});
}

LogicalResult TaskLowering::checkStorable(Operation *op, Type type) {
  if (converter.convertType(type))
    return success();
  InFlightDiagnostic error =
      op->emitError() << "a value of type " << type
                      << " cannot enter or leave a task, as LLVM has no such "
                         "type";
  if (isa<TensorType>(type))
    error << "; run --braid-pipeline first";
  return error;
}
