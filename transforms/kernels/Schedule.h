#ifndef BRAID_TRANSFORMS_KERNELS_SCHEDULE_H
#define BRAID_TRANSFORMS_KERNELS_SCHEDULE_H

#include "braid/transforms/kernels/Kernel.h"

namespace mlir::braid::kernels {

/// On a `linalg` op: a `Schedule`, which also says that no iteration reads what
/// another writes, but for the accumulators of reductions.
constexpr StringLiteral scheduleName = "braid.schedule";

/// On an `scf.forall` or `scf.parallel` that is to run on threads: about how
/// many cycles an iteration takes.
constexpr StringLiteral cyclesName = "braid.cycles";

/// The most stack that a kernel's panels take.
constexpr int64_t maxPanelBytes = 64 << 10;

/// How the loops of a kernel run. Each output element sees its terms in their
/// own order, unless `vectorLoop` is a reduction.
struct Schedule {
  /// The parallel loops, outermost first. The reductions come inside them.
  SmallVector<int64_t> order;
  /// For each loop, how many copies of the body one step has. They share what
  /// does not depend on that loop.
  SmallVector<int64_t> unroll;
  /// The loop whose iterations fill the `width` lanes of vectors, or -1.
  int64_t vectorLoop = -1;
  int64_t width = 1;
  /// If not zero, the first reduction runs this many iterations at a time, in a
  /// loop around all others.
  int64_t block = 0;
  /// Whether panels are copied to the stack, for the loops inside `vectorLoop`.
  bool packs = false;
  /// The loop that threads share, or -1.
  int64_t threadLoop = -1;
  /// About how long one iteration of the body takes.
  double cycles = 0;
  bool fastMath = false;

  int64_t getStep(int64_t loop) const {
    return unroll[loop] * (loop == vectorLoop ? width : 1);
  }
  /// How many copies one step has of a value that depends on `loops`.
  int64_t getCopies(LoopSet loops) const;
  /// The bytes of all vectors that one step has of `load`.
  int64_t getStepBytes(const Kernel &kernel, Value load) const;

  /// The bytes of all panels for one iteration of the first reduction, if the
  /// loops inside `vectorLoop` can share them.
  std::optional<int64_t> getPanelRowBytes(const Kernel &kernel) const;

  DictionaryAttr toAttribute(MLIRContext *context) const;
  /// Returns nothing if `attribute` is malformed or does not suit `kernel`.
  static std::optional<Schedule> read(Attribute attribute,
                                      const Kernel &kernel);
};

} // namespace mlir::braid::kernels

#endif // BRAID_TRANSFORMS_KERNELS_SCHEDULE_H
