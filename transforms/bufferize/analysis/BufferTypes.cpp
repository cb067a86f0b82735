#include "braid/transforms/bufferize/analysis/BufferTypes.h"

#include "braid/transforms/bufferize/ir/Types.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/OwningOpRef.h"

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::braid::bufferize;

/// What a converter takes and gives differs between versions of MLIR.
template <typename Result, typename Tensor, typename... Parameters,
          typename... Arguments>
static BaseMemRefType
callConverter(const std::function<Result(Tensor, Parameters...)> &convert,
              TensorType type, const Arguments &...arguments) {
  return cast<BaseMemRefType>(convert(cast<Tensor>(type), arguments...));
}

Attribute BufferTypes::getSpace(TensorType type) {
  std::optional<Attribute> space = options.defaultMemorySpaceFn(type);
  if (!space)
    withoutSpace = type;
  return space.value_or(Attribute());
}

Type BufferTypes::getPlain(Type type) {
  if (auto tensor = dyn_cast<TensorType>(type))
    return bufferization::getMemRefTypeWithStaticIdentityLayout(
        tensor, getSpace(tensor));
  if (auto value = dyn_cast<TaskValueTypeInterface>(type))
    return value.withPayloadType(getPlain(value.getPayloadType()));
  auto function = dyn_cast<FunctionType>(type);
  if (!function || keepsFunctionTypes)
    return type;
  auto convert = [&](Type inner) { return getPlain(inner); };
  return function.clone(llvm::map_to_vector(function.getInputs(), convert),
                        llvm::map_to_vector(function.getResults(), convert));
}

BaseMemRefType BufferTypes::getAtBoundary(TensorType type,
                                          FunctionOpInterface function) {
  // Upstream's hook takes no other function than a `func.func`.
  auto op = dyn_cast<func::FuncOp>(*function);
  OwningOpRef<func::FuncOp> standIn;
  if (!op) {
    standIn = func::FuncOp::create(
        function.getLoc(), function.getName(),
        FunctionType::get(type.getContext(), function.getArgumentTypes(),
                          function.getResultTypes()));
    op = *standIn;
    op.setVisibility(function.getVisibility());
  }
  return callConverter(options.functionArgTypeConverterFn, type, getSpace(type),
                       op, options);
}

Type BufferTypes::getUnknown(Type type) {
  auto tensor = dyn_cast<TensorType>(type);
  return tensor ? callConverter(options.unknownTypeConverterFn, tensor,
                                getSpace(tensor), options)
                : type;
}
