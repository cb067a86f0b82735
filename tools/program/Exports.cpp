#include "braid/tools/program/Exports.h"

#include "braid/tools/program/Entries.h"
#include "braid/transforms/inline/Linkage.h"
#include "braid/transforms/support/WritableArguments.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/SetVector.h"

namespace mlir::braid {

using Role = Parameter::Role;

/// Other languages have no way to keep the spare bits of an `i4` clear.
static std::optional<NumberFormat> getExportFormat(Type type) {
  if (isa<RankedTensorType, MemRefType>(type))
    type = getElementTypeOrSelf(type);
  std::optional<NumberFormat> format = getNumberFormat(type);
  if (format &&
      (format->kind == 'b' || format->kind == 'f' || format->kind == 'c' ||
       (format->width >= 8 && llvm::isPowerOf2_32(format->width))))
    return format;
  return std::nullopt;
}

/// Reads the signature that the user wrote.
static FailureOr<Export> describeExport(FunctionOpInterface function) {
  Export result = {function.getName().str(), function.getLoc(), {}, {}};
  auto add = [&](Role role, Type type) -> LogicalResult {
    std::optional<NumberFormat> format = getExportFormat(type);
    if (!format)
      return function.emitError()
             << "cannot export a function that takes or returns " << type
             << "; make it private, or name the functions to export";
    result.parameters.push_back({role, type, *format, nullptr});
    return success();
  };
  BitVector writable = findWritableArguments(function);
  for (auto [index, type] : llvm::enumerate(function.getArgumentTypes()))
    if (failed(add(writable[index] || isa<MemRefType>(type) ? Role::InOut
                                                            : Role::In,
                   type)))
      return failure();
  for (Type written : function.getResultTypes()) {
    Type type = getAwaitedType(written);
    auto tensor = dyn_cast<TensorType>(type);
    Role role = isa<MemRefType>(type) ? Role::View : Role::Out;
    if (tensor && (type != written || !tensor.hasStaticShape()))
      role = Role::Allocated;
    if (!isToken(type) && failed(add(role, type)))
      return failure();
  }
  return result;
}

static FailureOr<std::vector<Export>>
selectExports(ModuleOp module, ArrayRef<std::string> names) {
  llvm::SetVector<Operation *> chosen;
  inlining::LinkageFinder linkages;
  for (StringRef name : names) {
    FailureOr<FunctionOpInterface> function = keepEntry(module, name);
    if (failed(function))
      return failure();
    chosen.insert(*function);
  }
  for (auto function : module.getOps<FunctionOpInterface>()) {
    if (function.isExternal() || !function.isPublic() ||
        chosen.contains(function))
      continue;
    if (names.empty() && !linkages.find(function).isDroppable)
      chosen.insert(function);
    else
      function.setPrivate();
  }
  if (chosen.empty())
    return module.emitError("the program has no public function to export");
  std::vector<Export> exports;
  for (Operation *function : chosen) {
    FailureOr<Export> described =
        describeExport(cast<FunctionOpInterface>(function));
    if (failed(described))
      return failure();
    exports.push_back(std::move(*described));
  }
  return exports;
}

/// Has `exit` leave its operand `position` in `destination`. A buffer that was
/// allocated for it is replaced, which saves a copy and lets the planner do
/// without `malloc`.
static void deliverResult(Operation *exit, unsigned position,
                          Value destination) {
  Value result = exit->getOperand(position);
  exit->eraseOperand(position);
  // No path from the allocation leads past this exit, so none frees it.
  if (auto alloc = result.getDefiningOp<memref::AllocOp>();
      alloc && alloc->getBlock() == exit->getBlock()) {
    result.replaceAllUsesWith(destination);
    return alloc.erase();
  }
  OpBuilder builder(exit);
  memref::CopyOp::create(builder, exit->getLoc(), result, destination);
  memref::DeallocOp::create(builder, exit->getLoc(), result);
}

/// Turns the tensor results of static shape into arguments, after the others.
static void addResultArguments(FunctionOpInterface function,
                               const Export &signature) {
  SmallVector<Operation *> exits;
  for (Block &block : function.getFunctionBody())
    if (block.back().hasTrait<OpTrait::ReturnLike>())
      exits.push_back(&block.back());
  unsigned position = 0;
  for (const Parameter &parameter : signature.parameters) {
    if (!parameter.isResult())
      continue;
    while (isToken(function.getResultTypes()[position]))
      ++position;
    if (parameter.role != Role::Out || !parameter.buffer) {
      ++position;
      continue;
    }
    (void)function.insertArgument(function.getNumArguments(), parameter.buffer,
                                  {}, signature.loc);
    (void)function.eraseResult(position);
    for (Operation *exit : exits)
      deliverResult(exit, position, function.getArguments().back());
  }
}

/// Fills in the buffer types from the function as the pipeline left it.
static LogicalResult readBufferTypes(FunctionOpInterface function,
                                     Export &signature) {
  SmallVector<Type> types(function.getArgumentTypes());
  for (Type type : function.getResultTypes())
    if (!isToken(type))
      types.push_back(getAwaitedType(type));
  for (auto [parameter, type] : llvm::zip_equal(signature.parameters, types)) {
    if (isa<TensorType>(type))
      return function.emitError(
          "a function on tensors cannot be compiled with --no-pipeline");
    parameter.buffer = dyn_cast<MemRefType>(type);
    int64_t offset = 0;
    if (parameter.buffer && !parameter.isResult() &&
        !parameter.buffer.getLayout().isIdentity() &&
        (failed(
             parameter.buffer.getStridesAndOffset(parameter.strides, offset)) ||
         llvm::any_of(parameter.strides,
                      [](int64_t stride) {
                        return stride < 0 && !ShapedType::isDynamic(stride);
                      }) ||
         (offset != 0 && !ShapedType::isDynamic(offset))))
      return function.emitError()
             << "cannot export a function that takes " << type
             << "; the layout must have strides that are not negative, and an "
                "offset of 0 or ?";
  }
  return success();
}

/// Returns a copy of `function` whose signature may change.
static FunctionOpInterface separateFromCallers(FunctionOpInterface function,
                                               SymbolTable &symbols) {
  auto copy = cast<FunctionOpInterface>(function->clone());
  symbols.insert(copy);
  function.setPrivate();
  return copy;
}

static bool isPassedIn(const Parameter &parameter) {
  return !parameter.isResult() ||
         (parameter.role == Role::Out && parameter.buffer);
}

static void addPackedFunction(FunctionOpInterface function,
                              SymbolTable &symbols, Export &signature) {
  // Any further arguments are the planner's.
  unsigned numPassed = llvm::count_if(signature.parameters, isPassedIn);
  for (unsigned index : llvm::seq(numPassed, function.getNumArguments())) {
    auto type = cast<MemRefType>(function.getArgumentTypes()[index]);
    auto needs =
        function.getArgAttrOfType<DictionaryAttr>(index, "braid.workspace");
    signature.parameters.push_back(
        {Role::Workspace,
         type,
         {'u', 1, 8},
         type,
         {},
         needs.getAs<IntegerAttr>("alignment").getValue().getZExtValue()});
  }

  EntryBuilder builder(signature.loc);
  auto packed =
      func::FuncOp::create(builder.loc, "braid.packed",
                           builder.getFunctionType(builder.pointerType, {}));
  signature.packedName = symbols.insert(packed).str();
  builder.setInsertionPointToStart(packed.addEntryBlock());
  SmallVector<Value> arguments, results;
  for (auto [index, parameter] : llvm::enumerate(signature.parameters)) {
    Value slot =
        builder.load(LLVM::GEPOp::create(
                         builder, builder.loc, builder.pointerType,
                         builder.pointerType, packed.getArgument(0),
                         ArrayRef<LLVM::GEPArg>(static_cast<int32_t>(index))),
                     builder.pointerType);
    if (!isPassedIn(parameter))
      results.push_back(slot);
    else
      arguments.push_back(builder.load(
          slot, parameter.buffer ? parameter.buffer : parameter.type));
  }
  SmallVector<Value> values = builder.call(function, arguments);
  llvm::erase(values, Value());
  for (auto [value, slot] : llvm::zip_equal(values, results))
    builder.store(value, slot);
  func::ReturnOp::create(builder, builder.loc);
  // A public @exp would take the place of the C library's.
  function.setPrivate();
}

template <typename... OpTys>
static bool containsAny(ModuleOp module) {
  return module
      .walk(
          [](Operation *op) { return WalkResult(failure(isa<OpTys...>(op))); })
      .wasInterrupted();
}

/// Whether the program may free a buffer that it has not allocated.
static bool mayFreeOthers(ModuleOp module) {
  return containsAny<memref::DeallocOp, bufferization::DeallocOp>(module) ||
         llvm::any_of(
             module.getOps<FunctionOpInterface>(),
             [](FunctionOpInterface function) {
               return function.isExternal() &&
                      llvm::any_of(function.getResultTypes(), [](Type type) {
                        return isa<ShapedType>(getAwaitedType(type));
                      });
             });
}

/// The planner keeps a free, behind a test, if it cannot tell whose buffer that
/// is. If it has left no allocation, none of them runs.
static void eraseDeadFrees(ModuleOp module) {
  if (!containsAny<memref::AllocOp, memref::ReallocOp, bufferization::CloneOp>(
          module))
    module.walk([](memref::DeallocOp dealloc) { dealloc.erase(); });
}

FailureOr<std::vector<Export>> lowerForExport(ModuleOp module,
                                              ArrayRef<std::string> names,
                                              const LoweringOptions &options) {
  bool freesOthers = mayFreeOthers(module);
  FailureOr<std::vector<Export>> selected = selectExports(module, names);
  if (failed(selected) || failed(lowerToBuffers(module, options)))
    return failure();
  std::vector<Export> exports = std::move(*selected);

  module.getContext()->loadDialect<memref::MemRefDialect>();
  SmallVector<StringAttr> functions;
  {
    SymbolTableCollection tables;
    SymbolTable &symbols = tables.getSymbolTable(module);
    SymbolUserMap users(tables, module);
    for (Export &signature : exports) {
      auto function = symbols.lookup<FunctionOpInterface>(signature.name);
      if (failed(readBufferTypes(function, signature)))
        return failure();
      if (!users.useEmpty(function) && !isa<LLVM::LLVMFuncOp>(function))
        function = separateFromCallers(function, symbols);
      addResultArguments(function, signature);
      functions.push_back(function.getNameAttr());
    }
  }
  if (failed(lowerToUpstream(module, options)))
    return failure();
  if (options.arena && !freesOthers)
    eraseDeadFrees(module);

  SymbolTable symbols(module);
  for (auto [signature, name] : llvm::zip_equal(exports, functions))
    addPackedFunction(symbols.lookup<FunctionOpInterface>(name), symbols,
                      signature);
  if (failed(lowerToLLVM(module)))
    return failure();
  return exports;
}

} // namespace mlir::braid
