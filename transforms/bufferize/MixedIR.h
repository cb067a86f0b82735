// What the program does with memrefs of its own, where they meet tensors.

#ifndef BRAID_TRANSFORMS_BUFFERIZE_MIXEDIR_H
#define BRAID_TRANSFORMS_BUFFERIZE_MIXEDIR_H

#include "Functions.h"
#include "braid/transforms/support/Loops.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"

namespace mlir::braid::bufferize {

/// The memrefs that the program frees, or keeps where this pass cannot follow.
/// The module is read at the first question.
class KeptMemRefs {
public:
  KeptMemRefs(Operation *module, Functions &functions)
      : module(module), functions(functions) {}

  bool contains(bufferization::ToBufferOp op);

private:
  Operation *module;
  Functions &functions;
  std::optional<DenseSet<Value>> kept;
};

/// Answers for one function, which must not change meanwhile.
class MemRefWriters {
public:
  /// Whether the memory that `op` reads may be written or freed afterwards.
  bool mayChangeAfter(bufferization::ToTensorOp op);

private:
  using Writers = std::optional<SmallVector<Operation *>>;
  /// Returns nothing if some writer may be out of sight.
  Writers findWriters(Value root);

  DenseMap<Value, Writers> known;
  SymbolTableCollection symbols;
  LoopFinder loops;
};

/// The last op in the block of `op` that uses its memref or a view of that.
/// Null if the memref may leave the block, or a task or a tensor uses it.
Operation *findLastReader(bufferization::ToBufferOp op);

} // namespace mlir::braid::bufferize

#endif // BRAID_TRANSFORMS_BUFFERIZE_MIXEDIR_H
