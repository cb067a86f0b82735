#include "braid/tools/run/EntryPoint.h"

#include "braid/dialect/TaskInterfaces.h"
#include "braid/tools/run/Literals.h"
#include "braid/transforms/runtime_calls/RuntimeCalls.h"
#include "braid/transforms/support/Editing.h"
#include "mlir/Conversion/LLVMCommon/TypeConverter.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Async/IR/Async.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using namespace mlir::braid;

/// What awaiting a value of `type` gives, however deeply it is wrapped.
static Type getAwaitedType(Type type) {
  while (auto value = dyn_cast<TaskValueTypeInterface>(type))
    type = value.getPayloadType();
  return type;
}

FailureOr<EntryPoint> EntryPoint::find(ModuleOp module, StringRef name,
                                       ArrayRef<std::string> literals) {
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
  if (function.getNumArguments() != literals.size())
    return function.emitError()
           << "@" << name << " takes " << function.getNumArguments()
           << " argument(s), but --arg was given " << literals.size()
           << " time(s)";

  EntryPoint entry;
  entry.module = module;
  entry.name = function.getNameAttr();
  llvm::append_range(entry.resultTypes, function.getResultTypes());
  for (size_t index : llvm::seq(literals.size())) {
    Type type = function.getArgumentTypes()[index];
    DenseElementsAttr argument = parseLiteral(literals[index], type, [&] {
      return emitError(function.getArgument(index).getLoc())
             << "argument " << index + 1 << " of @" << name << ", of type "
             << type << ", cannot be '" << literals[index] << "': ";
    });
    if (!argument)
      return failure();
    entry.arguments.push_back(argument);
  }
  function.setPublic();
  // The inliner erases an unused function of internal linkage, public or not.
  function->removeAttr("llvm.linkage");
  if (auto lowered = dyn_cast<LLVM::LLVMFuncOp>(function.getOperation()))
    lowered.setLinkage(LLVM::Linkage::External);
  return entry;
}

namespace {

class StartBuilder {
public:
  StartBuilder(ModuleOp module, Location loc)
      : symbols(module), runtime(symbols), converter(module.getContext()),
        builder(module.getContext()), loc(loc),
        pointerType(builder.getType<LLVM::LLVMPointerType>()) {}

  FailureOr<StringRef> build(FunctionOpInterface entry,
                             ArrayRef<DenseElementsAttr> arguments,
                             ArrayRef<Type> writtenResultTypes);

private:
  FailureOr<Value> materialize(DenseElementsAttr literal, Type type);
  Operation *call(FunctionOpInterface entry, ValueRange arguments);
  LogicalResult print(Value result, Type writtenType);

  SymbolTable symbols;
  RuntimeCalls runtime;
  LLVMTypeConverter converter;
  OpBuilder builder;
  Location loc;
  Type pointerType;
};

} // namespace

FailureOr<Value> StartBuilder::materialize(DenseElementsAttr literal,
                                           Type type) {
  auto passed = dyn_cast<BaseMemRefType>(type);
  auto bufferType = MemRefType::get(
      literal.getType().getShape(), literal.getElementType(), AffineMap(),
      passed ? passed.getMemorySpace() : Attribute());
  // Not constant: a function may write to a memref argument.
  OpBuilder detached(builder.getContext());
  StringAttr name = symbols.insert(memref::GlobalOp::create(
      detached, loc, "braid.argument", builder.getStringAttr("private"),
      bufferType, literal, /*constant=*/false,
      /*alignment=*/builder.getI64IntegerAttr(64)));
  Value buffer =
      memref::GetGlobalOp::create(builder, loc, bufferType, name.getValue());
  if (!isa<ShapedType>(type)) {
    Value zero =
        arith::ConstantOp::create(builder, loc, builder.getIndexAttr(0));
    return memref::LoadOp::create(builder, loc, buffer, zero).getResult();
  }
  if (isa<TensorType>(type))
    return emitError(loc, "a function on tensors cannot run with "
                          "--no-pipeline");
  if (!memref::CastOp::areCastCompatible(bufferType, type))
    return emitError(loc) << "cannot pass a " << bufferType << " as a " << type;
  return builder.createOrFold<memref::CastOp>(loc, type, buffer);
}

Operation *StartBuilder::call(FunctionOpInterface entry, ValueRange arguments) {
  if (auto function = dyn_cast<LLVM::LLVMFuncOp>(*entry))
    return LLVM::CallOp::create(builder, loc, function, arguments);
  if (auto function = dyn_cast<async::FuncOp>(*entry))
    return async::CallOp::create(builder, loc, function, arguments);
  return func::CallOp::create(builder, loc, entry.getName(),
                              entry.getResultTypes(), arguments);
}

LogicalResult StartBuilder::print(Value result, Type writtenType) {
  while (isa<async::ValueType>(result.getType()))
    result = async::AwaitOp::create(builder, loc, result)->getResult(0);
  Type type = result.getType();
  if (isa<async::TokenType>(type)) {
    async::AwaitOp::create(builder, loc, result);
    return success();
  }
  if (isa<TensorType>(type))
    return emitError(loc, "a function on tensors cannot run with "
                          "--no-pipeline");
  Type stored = converter.convertType(type);
  if (!stored || !isPrintable(type))
    return emitError(loc) << "cannot print a result of type " << writtenType;

  Value one = LLVM::ConstantOp::create(builder, loc, builder.getI64Type(), 1);
  Value address =
      LLVM::AllocaOp::create(builder, loc, pointerType, stored, one);
  LLVM::StoreOp::create(builder, loc,
                        castIfNeeded(builder, loc, result, stored), address);
  runtime.call(builder, loc, BRAID_RUNTIME_FUNCTION(braidRunPrint),
               reinterpret_cast<uintptr_t>(type.getAsOpaquePointer()), address);
  // Nothing says who owns a result that was a memref from the start.
  if (isa<TensorType>(getAwaitedType(writtenType)))
    memref::DeallocOp::create(builder, loc, result);
  return success();
}

FailureOr<StringRef> StartBuilder::build(FunctionOpInterface entry,
                                         ArrayRef<DenseElementsAttr> arguments,
                                         ArrayRef<Type> writtenResultTypes) {
  auto start =
      func::FuncOp::create(loc, "braid.start", builder.getFunctionType({}, {}));
  symbols.insert(start);
  builder.setInsertionPointToStart(start.addEntryBlock());
  SmallVector<Value> operands;
  for (auto [literal, type] :
       llvm::zip_equal(arguments, entry.getArgumentTypes())) {
    FailureOr<Value> operand = materialize(literal, type);
    if (failed(operand))
      return failure();
    operands.push_back(*operand);
  }
  for (auto [result, type] :
       llvm::zip_equal(call(entry, operands)->getResults(), writtenResultTypes))
    if (failed(print(result, type)))
      return failure();
  func::ReturnOp::create(builder, loc);
  if (failed(runtime.getStatus()))
    return failure();
  return start.getSymName();
}

FailureOr<StringRef> EntryPoint::addStartFunction() const {
  ModuleOp root = module;
  root.getContext()
      ->loadDialect<arith::ArithDialect, func::FuncDialect, LLVM::LLVMDialect,
                    memref::MemRefDialect>();
  auto entry = root.lookupSymbol<FunctionOpInterface>(name);
  return StartBuilder(root, entry.getLoc())
      .build(entry, arguments, resultTypes);
}
