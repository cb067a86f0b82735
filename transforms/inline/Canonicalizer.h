#ifndef BRAID_TRANSFORMS_INLINE_CANONICALIZER_H
#define BRAID_TRANSFORMS_INLINE_CANONICALIZER_H

#include "mlir/Rewrite/FrozenRewritePatternSet.h"

namespace mlir::braid::inlining {

/// Returns the canonicalization patterns of the loaded dialects.
FrozenRewritePatternSet collectCanonicalizations(MLIRContext *context);

/// Does what `--canonicalize` does, to one function after another. It leaves
/// out the work that the pass would repeat: sorting the patterns for each
/// function, finding live values after each round of patterns, and verifying.
///
/// One thread at a time may use it.
class Canonicalizer {
public:
  Canonicalizer(MLIRContext *context, const FrozenRewritePatternSet &patterns);

  /// `function` must be isolated from above.
  void run(Operation *function);

private:
  /// Returns whether anything changed.
  bool runOnLargeRegions(Operation *function);

  FrozenRewritePatternSet dispatcher;
};

} // namespace mlir::braid::inlining

#endif // BRAID_TRANSFORMS_INLINE_CANONICALIZER_H
