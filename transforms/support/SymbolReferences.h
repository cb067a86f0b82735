#ifndef BRAID_TRANSFORMS_SUPPORT_SYMBOLREFERENCES_H
#define BRAID_TRANSFORMS_SUPPORT_SYMBOLREFERENCES_H

#include "mlir/IR/Operation.h"

namespace mlir::braid {

/// Finds the symbols that ops name. Upstream's walk interns a dictionary for
/// each op; this makes none, and reads each nested attribute once.
class SymbolReferenceFinder {
public:
  using Callback = function_ref<void(SymbolRefAttr)>;

  /// Visits each reference in the attributes of `op`, not those in its regions.
  /// Returns whether there is any.
  bool forEachIn(Operation *op, Callback visit);

private:
  bool forEachIn(Attribute attr, Callback visit);
  void collect(Attribute attr, SmallVectorImpl<SymbolRefAttr> &references);

  DenseMap<Attribute, SmallVector<SymbolRefAttr, 0>> referencesIn;
  /// Debug information gives each variable a path to most of a program's types.
  DenseSet<Attribute> withoutReferences;
};

} // namespace mlir::braid

#endif // BRAID_TRANSFORMS_SUPPORT_SYMBOLREFERENCES_H
