#ifndef BRAID_COMPAT_CANONICALIZER_H
#define BRAID_COMPAT_CANONICALIZER_H

#include "mlir/Pass/Pass.h"
#include "mlir/Transforms/Passes.h"

namespace mlir::braid::compat {

/// The canonicalization patterns that miscompile.
inline std::vector<std::string> getFaultyPatterns() {
  std::vector<std::string> disabled;
  for (const char *pattern : {
           // Gives a tensor that an scf.for carries the static shape of its
           // init, although the loop may change its size.
           "ForOpTensorCastFolder",
           // In 22.1.8, mixes up an scf.if result that scf.condition passes on
           // twice:
           // https://github.com/llvm/llvm-project/issues/219456
           "WhileMoveIfDown",
       }) {
    // A pattern is named by its type, as Clang or GCC spells it.
    disabled.push_back(std::string("(anonymous namespace)::") + pattern);
    disabled.push_back(std::string("{anonymous}::") + pattern);
  }

  return disabled;
}

/// The defaults of `--canonicalize`.
inline GreedyRewriteConfig getCanonicalizerConfig() {
  GreedyRewriteConfig config;
  config.setUseTopDownTraversal(true);
  config.setRegionSimplificationLevel(GreedySimplifyRegionLevel::Normal);
  return config;
}

/// `--canonicalize` without the faulty patterns.
inline std::unique_ptr<Pass> createCanonicalizer() {
  return createCanonicalizerPass(getCanonicalizerConfig(), getFaultyPatterns());
}

} // namespace mlir::braid::compat

#endif // BRAID_COMPAT_CANONICALIZER_H
