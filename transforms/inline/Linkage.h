#ifndef BRAID_TRANSFORMS_INLINE_LINKAGE_H
#define BRAID_TRANSFORMS_INLINE_LINKAGE_H

#include "mlir/IR/DialectInterface.h"
#include "llvm/ADT/DenseMap.h"

namespace mlir::braid {

/// What a linker may do with a function, beyond what its visibility says.
struct Linkage {
  /// Another body may take the place of this one, so its calls must stay.
  bool isReplaceable = false;
  /// It may go once this module no longer uses it, even if it is public.
  bool isDroppable = false;
};

/// Tells the inliner the linkage of a dialect's functions. Without it, the
/// linkage is that of an `llvm.func`, or of the attribute `llvm.linkage`.
class DialectLinkageInterface
    : public DialectInterface::Base<DialectLinkageInterface> {
public:
  DialectLinkageInterface(Dialect *dialect) : Base(dialect) {}

  virtual Linkage getLinkage(Operation *function) const = 0;
};

namespace inlining {

class LinkageFinder {
public:
  Linkage find(Operation *function);

private:
  /// By symbol table and comdat, the number of its members.
  DenseMap<Operation *, DenseMap<Attribute, unsigned>> comdats;
};

} // namespace inlining
} // namespace mlir::braid

#endif // BRAID_TRANSFORMS_INLINE_LINKAGE_H
