#include "braid/tools/program/Entries.h"

#include "braid/dialect/Ops.h"
#include "braid/dialect/TaskInterfaces.h"
#include "braid/transforms/support/Editing.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Async/IR/Async.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

namespace mlir::braid {

FailureOr<FunctionOpInterface> keepEntry(ModuleOp module, StringRef name) {
  name.consume_front("@");
  auto function = module.lookupSymbol<FunctionOpInterface>(name);
  if (!function) {
    InFlightDiagnostic error = emitError(UnknownLoc::get(module.getContext()))
                               << "the program has no function @" << name;
    constexpr unsigned maxListed = 8;
    unsigned count = 0;
    for (auto other : module.getOps<FunctionOpInterface>())
      if (!other.isExternal() && ++count <= maxListed)
        error << (count == 1 ? "; --entry can name @" : ", @")
              << other.getName();
    if (count > maxListed)
      error << " and " << count - maxListed << " more";
    return error;
  }
  if (function.isExternal())
    return function.emitError() << "@" << name << " has no body to run";
  function.setPublic();
  // The inliner erases an unused function of internal linkage, public or not.
  function->removeAttr("llvm.linkage");
  if (auto lowered = dyn_cast<LLVM::LLVMFuncOp>(function.getOperation()))
    lowered.setLinkage(LLVM::Linkage::External);
  return function;
}

Type getAwaitedType(Type type) {
  while (auto value = dyn_cast<TaskValueTypeInterface>(type))
    type = value.getPayloadType();
  return type;
}

bool isToken(Type type) {
  return isa<async::TokenType, TokenType>(getAwaitedType(type));
}

static MLIRContext *withEntryDialects(MLIRContext *context) {
  context->loadDialect<arith::ArithDialect, func::FuncDialect,
                       LLVM::LLVMDialect, memref::MemRefDialect>();
  return context;
}

EntryBuilder::EntryBuilder(Location loc)
    : OpBuilder(withEntryDialects(loc.getContext())), loc(loc),
      pointerType(getType<LLVM::LLVMPointerType>()), converter(context) {}

SmallVector<Value> EntryBuilder::call(FunctionOpInterface entry,
                                      ValueRange arguments) {
  Operation *op = nullptr;
  if (auto lowered = dyn_cast<LLVM::LLVMFuncOp>(*entry))
    op = LLVM::CallOp::create(*this, loc, lowered, arguments);
  else if (auto task = dyn_cast<async::FuncOp>(*entry))
    op = async::CallOp::create(*this, loc, task, arguments);
  else
    op = func::CallOp::create(*this, loc, entry.getName(),
                              entry.getResultTypes(), arguments);
  return llvm::map_to_vector(op->getResults(), [&](Value result) {
    while (isa<async::ValueType>(result.getType()))
      result = async::AwaitOp::create(*this, loc, result)->getResult(0);
    if (!isa<async::TokenType>(result.getType()))
      return result;
    async::AwaitOp::create(*this, loc, result);
    return Value();
  });
}

Value EntryBuilder::load(Value address, Type type) {
  return castIfNeeded(
      *this, loc,
      LLVM::LoadOp::create(*this, loc, converter.convertType(type), address),
      type);
}

void EntryBuilder::store(Value value, Value address) {
  LLVM::StoreOp::create(
      *this, loc,
      castIfNeeded(*this, loc, value, converter.convertType(value.getType())),
      address);
}

Value EntryBuilder::spill(Value value) {
  Value one = LLVM::ConstantOp::create(*this, loc, getI64Type(), 1);
  Value address = LLVM::AllocaOp::create(
      *this, loc, pointerType, converter.convertType(value.getType()), one);
  store(value, address);
  return address;
}

} // namespace mlir::braid
