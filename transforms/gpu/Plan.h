// What threading must know of a region before it enters, found without
// changing the function.

#ifndef BRAID_TRANSFORMS_GPU_PLAN_H
#define BRAID_TRANSFORMS_GPU_PLAN_H

#include "Chains.h"
#include "braid/transforms/gpu/Passes.h"

namespace mlir::braid::gpu_detail {

/// Describes a block, or an op with its regions.
struct Summary {
  /// All that it may touch, on the host or the device.
  Footprint footprint;
  /// The work that it is expected to leave pending, which a loop carries. A
  /// wrong guess costs a wait or an idle token, and never correctness.
  Chains pending;
  /// Whether it holds a task or a device op.
  bool needsThreading = false;

  void include(const Summary &other) {
    footprint |= other.footprint;
    pending.addExpected(other.pending);
    needsThreading |= other.needsThreading;
  }
};

/// How a task hands its pending work on.
struct Deferral {
  /// The awaits and tasks that get the token. Each runs exactly once, and no
  /// other code learns that the task has ended except through them.
  SmallVector<Operation *, 2> consumers;
  /// A host wait that ends the task in the input, and is deferred too.
  Operation *lastWait = nullptr;
};

struct Plan {
  Footprints footprints;
  /// For each host op with regions.
  DenseMap<Operation *, Summary> ops;
  /// For each block that has successors.
  DenseMap<Block *, Summary> blocks;
  /// For each task that need not wait for its work.
  DenseMap<Operation *, Deferral> deferrals;
  /// For a device op, what the ops soon after it that need not follow it touch.
  Footprints concurrent;
  /// Whether a token may have several uses, which stock lowering gets wrong.
  bool forks = false;
  /// Whether a task may end early, or never start, with its tokens unused.
  bool tasksMayFail = false;
  unsigned maxStreams = 0;
};

/// `callsMayFail` says that some function of the program has an assertion.
Plan makePlan(FunctionOpInterface function, FootprintAnalysis &analysis,
              const GpuAsyncPassOptions &options, bool callsMayFail);

} // namespace mlir::braid::gpu_detail

#endif // BRAID_TRANSFORMS_GPU_PLAN_H
