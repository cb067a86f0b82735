#ifndef BRAID_TRANSFORMS_SIMPLIFY_CANONICALIZER_H
#define BRAID_TRANSFORMS_SIMPLIFY_CANONICALIZER_H

#include "braid/transforms/simplify/Rewrites.h"

namespace mlir::braid::simplify {

/// Does what `--canonicalize` does, to one function after another. It leaves
/// out the work that the pass would repeat: sorting the patterns for each
/// function, finding live values after each round of patterns, and verifying.
///
/// One thread at a time may use it.
class Canonicalizer {
public:
  /// `rewrites` must outlive it.
  explicit Canonicalizer(const Rewrites &rewrites, bool remarks = false);

  /// `function` must be isolated from above.
  void run(Operation *function);

  /// Rewrites only the ops that are unused or use a constant, and those that
  /// this affects. It erases dead blocks, but keeps dead block arguments.
  void propagateConstants(Operation *function);

private:
  /// Returns whether anything changed.
  bool runOnLargeRegions(Operation *function);

  FrozenRewritePatternSet dispatcher;
};

} // namespace mlir::braid::simplify

#endif // BRAID_TRANSFORMS_SIMPLIFY_CANONICALIZER_H
