#ifndef BRAID_TRANSFORMS_SUPPORT_WRITABLEARGUMENTS_H
#define BRAID_TRANSFORMS_SUPPORT_WRITABLEARGUMENTS_H

#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

namespace mlir::braid {

/// The arguments whose attributes let `function` write the caller's tensor.
inline BitVector findWritableArguments(FunctionOpInterface function) {
  using bufferization::BufferizationDialect;
  BitVector found(function.getNumArguments());
  if (!function.getArgAttrsAttr())
    return found;
  for (unsigned index : llvm::seq(function.getNumArguments())) {
    auto writable = function.getArgAttrOfType<BoolAttr>(
        index, BufferizationDialect::kWritableAttrName);
    auto access = function.getArgAttrOfType<StringAttr>(
        index, BufferizationDialect::kBufferAccessAttrName);
    found[index] = (writable && writable.getValue()) ||
                   (access && access.getValue().ends_with("write"));
  }
  return found;
}

/// The tensor arguments whose attributes do not say whether they are written.
inline BitVector findUnmarkedTensors(FunctionOpInterface function) {
  using bufferization::BufferizationDialect;
  BitVector found;
  for (auto [index, type] : llvm::enumerate(function.getArgumentTypes()))
    found.push_back(
        isa<TensorType>(type) &&
        !function.getArgAttr(index, BufferizationDialect::kWritableAttrName) &&
        !function.getArgAttr(index,
                             BufferizationDialect::kBufferAccessAttrName));
  return found;
}

} // namespace mlir::braid

#endif // BRAID_TRANSFORMS_SUPPORT_WRITABLEARGUMENTS_H
