#ifndef BRAID_TRANSFORMS_BUFFERIZE_ANALYSIS_BUFFERTYPES_H
#define BRAID_TRANSFORMS_BUFFERIZE_ANALYSIS_BUFFERTYPES_H

#include "braid/transforms/bufferize/analysis/Functions.h"

namespace mlir::braid::bufferize {

/// The memref that the options give a tensor where no operand decides it.
class BufferTypes {
public:
  explicit BufferTypes(const Functions &functions)
      : options(functions.getOptions()),
        keepsFunctionTypes(functions.selection.keepsFunctionTypes) {}

  /// `type` with an identity-layout memref in the place of each tensor.
  Type getPlain(Type type);

  /// For a tensor in the signature of `function`.
  BaseMemRefType getAtBoundary(TensorType type, FunctionOpInterface function);

  /// For a tensor that stays, as seen by the ops that take part. Any other type
  /// is itself.
  Type getUnknown(Type type);

  /// A tensor that was asked for and has no default memory space, or null.
  TensorType withoutSpace;

private:
  Attribute getSpace(TensorType type);

  const BufferizeOptions &options;
  bool keepsFunctionTypes;
};

} // namespace mlir::braid::bufferize

#endif // BRAID_TRANSFORMS_BUFFERIZE_ANALYSIS_BUFFERTYPES_H
