#ifndef BRAID_TRANSFORMS_BUFFERIZE_TO_MEMREF_CONSTANTS_H
#define BRAID_TRANSFORMS_BUFFERIZE_TO_MEMREF_CONSTANTS_H

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/SymbolTable.h"

namespace mlir::braid::bufferize {

/// Keeps one global for each constant tensor. Upstream's model does the same,
/// but searches the whole module for each, and again for a free name.
class Constants {
public:
  Constants(SymbolTableCollection &symbols, unsigned alignment)
      : symbols(symbols), alignment(alignment) {}

  /// Returns a memref of `type` with the elements of `op`.
  Value getBuffer(OpBuilder &builder, arith::ConstantOp op, MemRefType type);

private:
  SymbolTableCollection &symbols;
  unsigned alignment;
  DenseMap<std::pair<Operation *, Attribute>, StringAttr> names;
  DenseMap<Type, unsigned> counts;
};

} // namespace mlir::braid::bufferize

#endif // BRAID_TRANSFORMS_BUFFERIZE_TO_MEMREF_CONSTANTS_H
