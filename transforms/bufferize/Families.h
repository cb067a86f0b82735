#ifndef BRAID_TRANSFORMS_BUFFERIZE_FAMILIES_H
#define BRAID_TRANSFORMS_BUFFERIZE_FAMILIES_H

#include "Functions.h"

namespace mlir::braid::bufferize {

/// Partitions the memrefs of a module, so that two that may ever see the same
/// allocation are in one family. Only families with an allocation that this
/// pass has to free are known here.
class Families {
public:
  explicit Families(Functions &functions);

  std::optional<unsigned> lookup(Value value) const;

  /// How the allocations of a family are passed around: as their own type if
  /// they all have the same static one, and else as a flat buffer.
  MemRefType getHandleType(unsigned family) const { return types.at(family); }

  bool allocatesWithin(unsigned family, Operation *op) const {
    return allocatingOps.contains({family, op});
  }

private:
  DenseMap<Value, unsigned> families;
  DenseMap<unsigned, MemRefType> types;
  DenseSet<std::pair<unsigned, Operation *>> allocatingOps;
};

/// The values that the result of an ordinary op may be a view of.
SmallVector<Value> getViewedValues(OpResult result);

} // namespace mlir::braid::bufferize

#endif // BRAID_TRANSFORMS_BUFFERIZE_FAMILIES_H
