#ifndef BRAID_TRANSFORMS_BUFFERIZE_TO_MEMREF_VALUES_H
#define BRAID_TRANSFORMS_BUFFERIZE_TO_MEMREF_VALUES_H

#include "braid/transforms/bufferize/analysis/BufferTypes.h"
#include "braid/transforms/bufferize/ir/Buffers.h"
#include "braid/transforms/support/ControlFlow.h"
#include "mlir/Dialect/Bufferization/IR/BufferizableOpInterface.h"

namespace mlir::braid::bufferize {

/// The memref for `tensor`, with the identity or a fully dynamic layout.
BaseMemRefType getBufferType(Type tensor, bool isStrided,
                             Attribute memorySpace = {});
bool hasLayout(Type buffer);
Attribute getMemorySpace(Value buffer);

/// Turns single tensors into memrefs. Until all its users have been converted,
/// a memref stands behind a `to_tensor`.
class ValueConverter {
public:
  explicit ValueConverter(const Functions &functions);

  /// The memref that `operand` stands for.
  Value getBuffer(OpOperand &operand);

  /// Makes `operand` a memref, of `type` if one is given.
  void convertUse(OpOperand &operand, Type type = {});
  void convertUses(Edge operands, TypeRange wanted = {});
  void convertDefinition(Value value, Type type);

  /// Leaves `operand` a tensor, but in a buffer with the identity layout.
  void makeDense(OpOperand &operand);

  /// Whether `operand` was a `destination`, whose check falls to the caller.
  bool takeDestination(OpOperand &operand);
  void refuseCopy(Location loc);

  /// Reports at `loc` if `types` has met a tensor without a memory space.
  void checkMemorySpace(Location loc);

  BufferTypes types;
  bufferization::BufferizationOptions options;
  bufferization::BufferizationState state;
  bool hasError = false;

private:
  void unwrapDestination(OpOperand &operand);

  /// The operands that were a `destination` and have not been converted yet.
  DenseSet<OpOperand *> destinations;
};

} // namespace mlir::braid::bufferize

#endif // BRAID_TRANSFORMS_BUFFERIZE_TO_MEMREF_VALUES_H
