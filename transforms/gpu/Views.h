#ifndef BRAID_TRANSFORMS_GPU_VIEWS_H
#define BRAID_TRANSFORMS_GPU_VIEWS_H

#include "AliasClasses.h"
#include "llvm/ADT/MapVector.h"

namespace mlir::braid::gpu_detail {

/// The views of one function that cover a constant range of bytes in a buffer.
/// Each starts in an alias class apart from that buffer's.
class Views {
public:
  /// Returns false unless `op` makes such a view.
  bool add(Operation *op, AliasClasses &aliases);

  /// Notes that all of a buffer may be reached from these views of it.
  void widen(ValueRange values, AliasClasses &aliases);

  /// Cuts each buffer into segments at the ends of the views that the device
  /// uses, and returns for each segment the nodes that may touch it. Where that
  /// is unsafe or gains nothing, joins the views to their buffer.
  SmallVector<SmallVector<unsigned>> separate(AliasClasses &aliases,
                                              ArrayRef<unsigned> onDevice);

private:
  /// Where a memref's aligned pointer lies, in bytes from that of `buffer`.
  struct Origin {
    Value buffer;
    int64_t shift;
  };
  struct Range {
    unsigned node;
    int64_t begin, end;
  };

  DenseMap<Value, Origin> origins;
  llvm::MapVector<Value, SmallVector<Range>> ranges;
  SmallVector<unsigned> widened;
};

} // namespace mlir::braid::gpu_detail

#endif // BRAID_TRANSFORMS_GPU_VIEWS_H
