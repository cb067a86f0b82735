#include "braid/tools/run/EntryPoint.h"

#include "braid/tools/program/Entries.h"
#include "braid/tools/run/Literals.h"
#include "braid/transforms/runtime_calls/RuntimeCalls.h"
#include "braid/transforms/support/OutputFile.h"
#include "braid/transforms/to_llvm/LibraryNames.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using namespace mlir::braid;

FailureOr<EntryPoint> EntryPoint::find(ModuleOp module, StringRef name,
                                       ArrayRef<std::string> arguments,
                                       ArrayRef<std::string> destinations) {
  FailureOr<FunctionOpInterface> found = keepEntry(module, name);
  if (failed(found))
    return failure();
  FunctionOpInterface function = *found;
  name = function.getName();
  if (function.getNumArguments() != arguments.size())
    return function.emitError()
           << "@" << name << " takes " << function.getNumArguments()
           << " argument(s), but --arg was given " << arguments.size()
           << " time(s)";

  EntryPoint entry;
  entry.module = module;
  entry.name = function.getNameAttr();
  for (size_t index : llvm::seq(arguments.size())) {
    Type type = function.getArgumentTypes()[index];
    StringRef text = arguments[index];
    auto complain = [&] {
      return emitError(function.getArgument(index).getLoc())
             << "argument " << index + 1 << " of @" << name << ", of type "
             << type << ", cannot be '" << arguments[index] << "': ";
    };
    if (text.consume_front("@")) {
      llvm::Expected<NpyArray> array = NpyArray::read(text, type);
      if (!array)
        return complain() << toString(array.takeError());
      entry.arguments.emplace_back(std::move(*array));
    } else if (DenseElementsAttr literal = parseLiteral(text, type, complain)) {
      entry.arguments.emplace_back(literal);
    } else {
      return failure();
    }
  }

  ArrayRef<std::string> left = destinations;
  for (Type type : function.getResultTypes()) {
    StringRef path = "-";
    if (!isToken(type) && !left.empty())
      path = left.consume_front();
    if (path != "-" && (!path.starts_with("@") || path == "@"))
      return function.emitError()
             << "--result takes @FILE or -, not '" << path << "'";
    if (path != "-" && llvm::any_of(entry.results, [&](const Result &other) {
          return !other.path.empty() &&
                 leadToSameFile(other.path, path.drop_front());
        }))
      return function.emitError() << "--result names '" << path << "' twice";
    entry.results.push_back({type, path.drop_front().str(), {}});
  }
  if (!left.empty())
    return function.emitError()
           << "@" << name << " has " << destinations.size() - left.size()
           << " result(s), but --result was given " << destinations.size()
           << " time(s)";
  return entry;
}

class EntryPoint::StartBuilder {
public:
  StartBuilder(ModuleOp module, Location loc)
      : builder(loc), symbols(module), runtime(symbols), loc(loc) {}

  FailureOr<StringRef> build(FunctionOpInterface function, EntryPoint &entry);

private:
  FailureOr<Value> materialize(DenseElementsAttr literal, Type type);
  FailureOr<Value> materialize(const NpyArray &array, Type type);
  FailureOr<Value> convert(Value buffer, Type type);
  LogicalResult deliver(Value value, Result &result);

  EntryBuilder builder;
  SymbolTable symbols;
  RuntimeCalls runtime;
  Location loc;
};

FailureOr<Value> EntryPoint::StartBuilder::convert(Value buffer, Type type) {
  if (isa<TensorType>(type))
    return emitError(loc, "a function on tensors cannot run with "
                          "--no-pipeline");
  if (!memref::CastOp::areCastCompatible(buffer.getType(), type))
    return emitError(loc) << "cannot pass a " << buffer.getType() << " as a "
                          << type;
  return builder.createOrFold<memref::CastOp>(loc, type, buffer);
}

FailureOr<Value>
EntryPoint::StartBuilder::materialize(DenseElementsAttr literal, Type type) {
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
  return convert(buffer, type);
}

/// The program reads the array where it is: LLVM would copy a global three
/// times.
FailureOr<Value> EntryPoint::StartBuilder::materialize(const NpyArray &array,
                                                       Type type) {
  auto shaped = dyn_cast<ShapedType>(type);
  const void *address = shaped ? array.getDescriptor() : array.getData();
  Value number = LLVM::ConstantOp::create(builder, loc, builder.getI64Type(),
                                          reinterpret_cast<intptr_t>(address));
  Value pointer =
      LLVM::IntToPtrOp::create(builder, loc, builder.pointerType, number);
  if (!shaped)
    return builder.load(pointer, type);
  auto passed = dyn_cast<BaseMemRefType>(type);
  return convert(
      builder.load(pointer,
                   MemRefType::get(
                       array.getShape(), shaped.getElementType(), AffineMap(),
                       passed ? passed.getMemorySpace() : Attribute())),
      type);
}

LogicalResult EntryPoint::StartBuilder::deliver(Value value, Result &result) {
  Type type = value.getType();
  if (isa<TensorType>(type))
    return emitError(loc, "a function on tensors cannot run with "
                          "--no-pipeline");
  if (auto buffer = dyn_cast<MemRefType>(type);
      !isPrintable(type) || (buffer && !buffer.isStrided()))
    return emitError(loc) << "cannot print a result of type " << result.type;

  auto opaqueType = reinterpret_cast<uintptr_t>(type.getAsOpaquePointer());
  Value address = builder.spill(value);
  if (result.path.empty())
    runtime.call(builder, loc, BRAID_RUNTIME_FUNCTION(braidRunPrint),
                 opaqueType, address);
  else
    runtime.call(builder, loc, BRAID_RUNTIME_FUNCTION(braidRunKeep), opaqueType,
                 address, reinterpret_cast<uintptr_t>(&result.contents));
  // Nothing says who owns a result that was a memref from the start.
  if (isa<TensorType>(getAwaitedType(result.type)))
    memref::DeallocOp::create(builder, loc, value);
  return success();
}

FailureOr<StringRef>
EntryPoint::StartBuilder::build(FunctionOpInterface function,
                                EntryPoint &entry) {
  auto start =
      func::FuncOp::create(loc, "braid.start", builder.getFunctionType({}, {}));
  symbols.insert(start);
  builder.setInsertionPointToStart(start.addEntryBlock());
  SmallVector<Value> operands;
  for (auto [argument, type] :
       llvm::zip_equal(entry.arguments, function.getArgumentTypes())) {
    FailureOr<Value> operand =
        std::visit([&, type = type](
                       const auto &value) { return materialize(value, type); },
                   argument);
    if (failed(operand))
      return failure();
    operands.push_back(*operand);
  }
  for (auto [value, result] :
       llvm::zip_equal(builder.call(function, operands), entry.results))
    if (value && failed(deliver(value, result)))
      return failure();
  func::ReturnOp::create(builder, loc);
  if (failed(runtime.getStatus()))
    return failure();
  return start.getSymName();
}

FailureOr<StringRef> EntryPoint::addStartFunction() {
  auto function = module.lookupSymbol<FunctionOpInterface>(name);
  // A function called @exp would take the place of the C library's.
  if (isLibraryName(name, module.getContext())) {
    if (failed(SymbolTable(module).renameToUnique(function, {})))
      return function.emitError("cannot rename a function of the C library");
    name = function.getNameAttr();
  }
  return StartBuilder(module, function.getLoc()).build(function, *this);
}

llvm::Error EntryPoint::saveResults() const {
  llvm::Error errors = llvm::Error::success();
  for (const Result &result : results)
    if (!result.path.empty())
      errors = joinErrors(std::move(errors),
                          writeOutputFile(result.path, result.contents));
  return errors;
}
