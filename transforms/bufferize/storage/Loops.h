#ifndef BRAID_TRANSFORMS_BUFFERIZE_STORAGE_LOOPS_H
#define BRAID_TRANSFORMS_BUFFERIZE_STORAGE_LOOPS_H

#include "Carries.h"

namespace mlir::braid::bufferize {

/// Which carried values of each loop may lie in one allocation. A back edge can
/// show that the head was too hopeful, and then planning starts over.
struct LoopSharing {
  DenseMap<Operation *, llvm::IntEqClasses> classes;
  bool hasChanged = false;
  /// Assume that all of a family share, which no back edge can refute.
  bool assumesWorst = false;
};

void planLoop(CarryPlanner &planner, ControlFlow flow, LoopSharing &sharing);

} // namespace mlir::braid::bufferize

#endif // BRAID_TRANSFORMS_BUFFERIZE_STORAGE_LOOPS_H
