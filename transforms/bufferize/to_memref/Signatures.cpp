#include "Signatures.h"

#include "Values.h"
#include "braid/transforms/bufferize/analysis/MemRefs.h"

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::braid::bufferize;

void bufferize::convertSignature(Function &function, BufferTypes &types,
                                 const BufferizeOptions &options,
                                 const DenseSet<Value> &strided) {
  FunctionOpInterface op = function.op;
  // An indirect call knows only the plain types.
  bool isPlain = op.isPrivate() && !op.isExternal() && !function.knowsCallers;
  auto convert = [&](Type type) -> Type {
    auto tensor = dyn_cast<TensorType>(type);
    return tensor && !isPlain ? types.getAtBoundary(tensor, op)
                              : types.getPlain(type);
  };
  auto getSpace = [](Type buffer) {
    return cast<BaseMemRefType>(buffer).getMemorySpace();
  };

  SmallVector<Type> arguments =
      llvm::map_to_vector(op.getArgumentTypes(), convert);
  for (auto [index, type, buffer] :
       llvm::enumerate(op.getArgumentTypes(), arguments)) {
    auto tensor = dyn_cast<RankedTensorType>(type);
    if (!tensor)
      continue;
    auto layout = op.getArgAttrOfType<MemRefLayoutAttrInterface>(
        index, bufferization::BufferizationDialect::kBufferLayoutAttrName);
    if (function.isInternal)
      buffer = getBufferType(tensor, strided.contains(op.getArgument(index)),
                             getSpace(buffer));
    else if (layout)
      buffer = MemRefType::get(tensor.getShape(), tensor.getElementType(),
                               layout, getSpace(buffer));
  }

  SmallVector<Type> results = llvm::map_to_vector(op.getResultTypes(), convert);
  if (options.inferFunctionResultLayout && !op.isExternal() && !isPlain)
    for (auto [type, buffer, alias] : llvm::zip_equal(
             op.getResultTypes(), results, function.aliasedArgument)) {
      if (alias && alias->isSame)
        buffer = arguments[alias->argument];
      else if (isa<TensorType>(type))
        buffer = getBufferType(type, alias.has_value(), getSpace(buffer));
    }
  if (ArrayRef(arguments) != op.getArgumentTypes() ||
      ArrayRef(results) != op.getResultTypes())
    op.setType(op.cloneTypeWith(arguments, results));
}

/// The type to allocate for a result of `type`, which is dense if it can be.
static BaseMemRefType getGivenType(BaseMemRefType type) {
  auto ranked = dyn_cast<MemRefType>(type);
  if (!ranked)
    return type;
  MemRefType dense = MemRefType::Builder(ranked).setLayout({});
  return isSafeCast(dense, type) ? dense : ranked;
}

SmallVector<unsigned> bufferize::fitResults(Function &function) {
  SmallVector<unsigned> given;
  FunctionOpInterface op = function.op;
  for (Block &block : op.getFunctionBody()) {
    if (block.empty() || !block.back().hasTrait<OpTrait::ReturnLike>())
      continue;
    Operation *exit = &block.back();
    OpBuilder builder(exit);
    for (auto [result, declared, alias] :
         llvm::zip(exit->getOpOperands(), op.getResultTypes(),
                   function.aliasedArgument)) {
      auto type = dyn_cast<BaseMemRefType>(declared);
      Value buffer = result.get();
      if (!type || (!alias && buffer.getType() == type))
        continue;
      // A change of layout on the way may have copied the argument.
      if (alias && (getViewRoot(buffer) != op.getArgument(alias->argument) ||
                    !isSafeCast(buffer.getType(), type))) {
        buffer =
            wrap<GiveOp>(builder, exit->getLoc(), buffer, {Reason::Result});
        given.push_back(result.getOperandNumber());
      }
      if (buffer.getDefiningOp<GiveOp>())
        buffer.setType(getGivenType(type));
      result.set(castTo(builder, exit->getLoc(), buffer, type));
    }
  }
  return given;
}
