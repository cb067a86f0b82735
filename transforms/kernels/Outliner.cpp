#include "Outliner.h"

#include "braid/runtime/Runtime.h"
#include "braid/transforms/support/Editing.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::braid::kernels;

Outliner::Outliner(ModuleOp module)
    : converter(module.getContext(),
                LowerToLLVMOptions(module.getContext(), DataLayout(module))),
      symbols(module), runtime(symbols) {}

func::FuncOp Outliner::addFunction(std::unique_ptr<Block> body, Location loc) {
  OpBuilder builder(loc.getContext());
  OwningOpRef<func::FuncOp> function = func::FuncOp::create(
      loc, "braid.kernel",
      builder.getFunctionType(body->getArgumentTypes(), {}));
  function->setPrivate();
  // LLVM's time grows faster than the size of a function.
  function.get()->setAttr("passthrough", builder.getStrArrayAttr({"noinline"}));
  builder.setInsertionPointToEnd(body.get());
  func::ReturnOp::create(builder, loc);
  function->getBody().push_back(body.release());

  using Equivalence = OperationEquivalence;
  llvm::hash_code hash(0);
  function->walk([&](Operation *op) {
    hash = llvm::hash_combine(
        hash, Equivalence::computeHash(op, Equivalence::ignoreHashValue,
                                       Equivalence::ignoreHashValue,
                                       Equivalence::IgnoreLocations));
  });
  SmallVector<func::FuncOp, 1> &alike = functions[hash];
  for (func::FuncOp known : alike)
    if (Equivalence::isRegionEquivalentTo(&known.getBody(),
                                          &function->getBody(),
                                          Equivalence::IgnoreLocations))
      return known;
  // With a name of its own, the table need not search for a free one.
  function->setName(("braid.kernel." + Twine(functions.size())).str());
  alike.push_back(function.release());
  symbols.insert(alike.back());
  return alike.back();
}

/// The launcher takes a count and the cycles in place of the two bounds. It
/// puts the other arguments on its stack, from where a worker takes them.
func::FuncOp Outliner::createLauncher(func::FuncOp function) {
  Location loc = function.getLoc();
  OpBuilder builder(function.getContext());
  Type pointer = builder.getType<LLVM::LLVMPointerType>();
  ArrayRef<Type> types = function.getArgumentTypes().drop_front(2);
  auto record = LLVM::LLVMStructType::getLiteral(
      builder.getContext(), llvm::map_to_vector(types, [&](Type type) {
        return converter.convertType(type);
      }));
  auto begin = [&](StringRef suffix, TypeRange arguments) {
    auto made = func::FuncOp::create(loc, (function.getName() + suffix).str(),
                                     builder.getFunctionType(arguments, {}));
    made.setPrivate();
    symbols.insert(made);
    builder.setInsertionPointToStart(made.addEntryBlock());
    builder.setInsertionPoint(func::ReturnOp::create(builder, loc));
    return made;
  };
  auto getField = [&](Value memory, size_t field) -> Value {
    return LLVM::GEPOp::create(
        builder, loc, pointer, record, memory,
        ArrayRef<LLVM::GEPArg>{0, static_cast<int32_t>(field)});
  };

  Type index = builder.getIndexType();
  func::FuncOp worker = begin(".worker", {pointer, index, index});
  SmallVector<Value> operands(worker.getArguments().drop_front());
  for (auto [field, type] : llvm::enumerate(types)) {
    Value loaded = LLVM::LoadOp::create(builder, loc, record.getBody()[field],
                                        getField(worker.getArgument(0), field));
    operands.push_back(castIfNeeded(builder, loc, loaded, type));
  }
  func::CallOp::create(builder, loc, function, operands);

  SmallVector<Type> arguments = {index, builder.getF64Type()};
  llvm::append_range(arguments, types);
  func::FuncOp launcher = begin(".launch", arguments);
  Value memory = LLVM::AllocaOp::create(
      builder, loc, pointer, record,
      arith::ConstantOp::create(builder, loc, builder.getI64IntegerAttr(1)));
  for (auto [field, value] :
       llvm::enumerate(launcher.getArguments().drop_front(2))) {
    Value stored = castIfNeeded(builder, loc, value, record.getBody()[field]);
    LLVM::StoreOp::create(builder, loc, stored, getField(memory, field));
  }
  Value address = func::ConstantOp::create(
      builder, loc, worker.getFunctionType(), worker.getName());
  runtime.call(builder, loc, BRAID_RUNTIME_FUNCTION(braidParallelFor), address,
               memory, launcher.getArgument(0), launcher.getArgument(1));
  return launcher;
}

void Outliner::callOnThreads(OpBuilder &builder, Location loc,
                             func::FuncOp function, Value count, double cycles,
                             ValueRange extents, ValueRange operands) {
  Value total =
      arith::ConstantOp::create(builder, loc, builder.getF64FloatAttr(cycles));
  for (Value extent : extents) {
    Value bits = builder.createOrFold<arith::IndexCastOp>(
        loc, builder.getI64Type(), extent);
    total = builder.createOrFold<arith::MulFOp>(
        loc, total,
        builder.createOrFold<arith::SIToFPOp>(loc, total.getType(), bits));
  }
  func::FuncOp &launcher = launchers[function];
  if (!launcher)
    launcher = createLauncher(function);
  SmallVector<Value> all = {count, total};
  llvm::append_range(all, operands);
  func::CallOp::create(builder, loc, launcher, all);
}
