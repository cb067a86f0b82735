#ifndef BRAID_COMPAT_REGIONBRANCH_H
#define BRAID_COMPAT_REGIONBRANCH_H

#include "mlir/Interfaces/ControlFlowInterfaces.h"
#include "llvm/Config/llvm-config.h"

namespace mlir::braid::compat {

#if LLVM_VERSION_MAJOR >= 22

using BranchTarget = RegionSuccessor;

inline RegionSuccessor toResults(Operation *op, ResultRange results) {
  return RegionSuccessor(op, results);
}

/// The region that control leaves at `point`, or null for the op itself.
inline Region *getRegion(RegionBranchPoint point) {
  Operation *terminator = point.getTerminatorPredecessorOrNull();
  return terminator ? terminator->getParentRegion() : nullptr;
}

#else

using BranchTarget = RegionBranchPoint;

inline RegionSuccessor toResults(Operation *, ResultRange results) {
  return RegionSuccessor(results);
}

inline Region *getRegion(RegionBranchPoint point) {
  return point.getRegionOrNull();
}

#endif

} // namespace mlir::braid::compat

#endif // BRAID_COMPAT_REGIONBRANCH_H
