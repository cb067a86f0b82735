#ifndef BRAID_TRANSFORMS_BUFFERIZE_STORAGE_FAMILIES_H
#define BRAID_TRANSFORMS_BUFFERIZE_STORAGE_FAMILIES_H

#include "braid/transforms/bufferize/analysis/Functions.h"
#include "braid/transforms/bufferize/ir/Ops.h"

namespace mlir::braid::bufferize {

/// Partitions the memrefs of a module, so that two that may ever see the same
/// allocation are in one family. Only families with an allocation that this
/// pass has to free are known here.
class Families {
public:
  explicit Families(Functions &functions);

  std::optional<unsigned> lookup(Value value) const;

  /// How the allocations of a family are passed around: as their own type if
  /// they all have the same static one, and else as a flat buffer, whose
  /// size is static if they all have the same.
  MemRefType getHandleType(unsigned family) const { return types.at(family); }

  bool allocatesWithin(unsigned family, Operation *op) const {
    return allocatingOps.contains({family, op});
  }

private:
  void unifyHandleTypes(ArrayRef<std::pair<Value, Value>> links);

  DenseMap<Value, unsigned> families;
  DenseMap<unsigned, MemRefType> types;
  DenseSet<std::pair<unsigned, Operation *>> allocatingOps;
};

/// The values that `result` may be a view of. Its op is no control flow, task
/// or call of an internal function.
SmallVector<Value> getViewedValues(OpResult result);

/// The inputs of the elementwise op that follows and writes `op`, whose
/// elements that op could overwrite as it reads them.
SmallVector<Value> getOverwritableInputs(AllocOp op);

} // namespace mlir::braid::bufferize

#endif // BRAID_TRANSFORMS_BUFFERIZE_STORAGE_FAMILIES_H
