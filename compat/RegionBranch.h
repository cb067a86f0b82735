#ifndef BRAID_COMPAT_REGIONBRANCH_H
#define BRAID_COMPAT_REGIONBRANCH_H

#include "mlir/Interfaces/ControlFlowInterfaces.h"
#include "llvm/Config/llvm-config.h"

namespace mlir::braid::compat {

#if LLVM_VERSION_MAJOR >= 22

using BranchTarget = RegionSuccessor;

/// The region that control leaves at `point`, or null for the op itself.
inline Region *getRegion(RegionBranchPoint point) {
  Operation *terminator = point.getTerminatorPredecessorOrNull();
  return terminator ? terminator->getParentRegion() : nullptr;
}

#else

using BranchTarget = RegionBranchPoint;

inline Region *getRegion(RegionBranchPoint point) {
  return point.getRegionOrNull();
}

#endif

// From 23 on, MLIR asks the op's `getSuccessorInputs` which values a branch
// sets. Before, the successor holds them, so these two ask.

template <typename OpTy>
RegionSuccessor toRegion(OpTy op, Region &region) {
#if LLVM_VERSION_MAJOR >= 23
  return RegionSuccessor(&region);
#else
  ValueRange inputs = op.getSuccessorInputs(RegionSuccessor(&region));
  unsigned start =
      inputs.empty() ? 0 : cast<BlockArgument>(inputs.front()).getArgNumber();
  return {&region, region.getArguments().slice(start, inputs.size())};
#endif
}

template <typename OpTy>
RegionSuccessor toResults(OpTy op) {
#if LLVM_VERSION_MAJOR >= 23
  return RegionSuccessor(op.getOperation());
#else
  auto holding = [&](ResultRange results) {
#if LLVM_VERSION_MAJOR == 22
    return RegionSuccessor(op, results);
#else
    return RegionSuccessor(results);
#endif
  };
  ValueRange inputs = op.getSuccessorInputs(holding(op->getResults()));
  unsigned start =
      inputs.empty() ? 0 : cast<OpResult>(inputs.front()).getResultNumber();
  return holding(op->getResults().slice(start, inputs.size()));
#endif
}

} // namespace mlir::braid::compat

#endif // BRAID_COMPAT_REGIONBRANCH_H
