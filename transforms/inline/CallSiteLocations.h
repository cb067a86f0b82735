#ifndef BRAID_TRANSFORMS_INLINE_CALLSITELOCATIONS_H
#define BRAID_TRANSFORMS_INLINE_CALLSITELOCATIONS_H

#include "mlir/IR/Location.h"
#include "llvm/ADT/DenseMap.h"

namespace mlir::braid::inlining {

/// Builds call-site locations of any number of frames.
///
/// A tree of `callsite` nodes means the sequence of its leaves, whatever its
/// shape. MLIR prints, serializes and translates such trees recursively, so one
/// that grows too tall is rebuilt with logarithmic height, as a rope would be.
class CallSiteLocations {
public:
  /// Returns `loc`, or a shallower tree with the same frames.
  Location shorten(Location loc);

  /// Returns the frames of `callee` followed by those of `caller`, which must
  /// have been shortened.
  Location join(Location callee, Location caller) {
    return CallSiteLoc::get(shorten(callee), caller);
  }

private:
  struct Shape {
    uint64_t frames = 1;
    unsigned height = 0;
  };

  Shape measure(Location loc);
  void collectBalanced(Location loc, SmallVectorImpl<Location> &pieces);
  Location joinBalanced(ArrayRef<Location> pieces);

  DenseMap<Location, Shape> shapes;
};

} // namespace mlir::braid::inlining

#endif // BRAID_TRANSFORMS_INLINE_CALLSITELOCATIONS_H
