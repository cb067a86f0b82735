#ifndef BRAID_TRANSFORMS_GPU_ALIASCLASSES_H
#define BRAID_TRANSFORMS_GPU_ALIASCLASSES_H

#include "Effects.h"
#include "llvm/ADT/IntEqClasses.h"

namespace mlir::braid::gpu_detail {

/// Sorts one function's references into classes that may alias, without regard
/// to order. Each reference has a node; other values are ignored.
class AliasClasses {
public:
  /// The arguments and globals, which may alias each other.
  static constexpr unsigned kExternal = 0;
  /// References of unknown origin, which may alias all that has escaped.
  static constexpr unsigned kUnknown = 1;

  unsigned getNode(Value value) {
    auto [entry, isNew] = nodes.try_emplace(value, nodes.size() + 2);
    if (isNew)
      classes.grow(entry->second + 1);
    return entry->second;
  }

  void join(unsigned left, unsigned right) { classes.join(left, right); }

  /// Holds until the next join.
  unsigned getLeader(unsigned node) const { return classes.findLeader(node); }

  void join(ValueRange values, unsigned node) {
    for (Value value : llvm::make_filter_range(values, isReference))
      join(node, getNode(value));
  }

  /// Notes that `to` may be `from`.
  void flow(Value from, Value to) {
    if (isReference(from))
      join(to, getNode(from));
  }

  void escape(ValueRange values) {
    for (Value value : llvm::make_filter_range(values, isReference))
      escaped.push_back(getNode(value));
  }

  /// Numbers the classes and returns their count. No join may follow.
  unsigned finish() {
    classes.compress();
    return classes.getNumClasses();
  }

  unsigned getClass(unsigned node) const { return classes[node]; }
  ArrayRef<unsigned> getEscapedNodes() const { return escaped; }

private:
  llvm::IntEqClasses classes{2};
  DenseMap<Value, unsigned> nodes;
  SmallVector<unsigned> escaped = {kExternal, kUnknown};
};

} // namespace mlir::braid::gpu_detail

#endif // BRAID_TRANSFORMS_GPU_ALIASCLASSES_H
