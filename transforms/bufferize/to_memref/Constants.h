#ifndef BRAID_TRANSFORMS_BUFFERIZE_TO_MEMREF_CONSTANTS_H
#define BRAID_TRANSFORMS_BUFFERIZE_TO_MEMREF_CONSTANTS_H

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/SymbolTable.h"

namespace mlir::braid::bufferize {

/// Keeps one global for each constant tensor. Upstream's model does the same,
/// but searches the whole module for each, and again for a free name.
class Constants {
public:
  explicit Constants(SymbolTableCollection &symbols) : symbols(symbols) {}

  /// Returns a memref with the elements of `op`, which is a ranked tensor.
  Value getBuffer(OpBuilder &builder, arith::ConstantOp op);

private:
  SymbolTableCollection &symbols;
  DenseMap<std::pair<Operation *, Attribute>, StringAttr> names;
  DenseMap<Type, unsigned> counts;
};

} // namespace mlir::braid::bufferize

#endif // BRAID_TRANSFORMS_BUFFERIZE_TO_MEMREF_CONSTANTS_H
