#ifndef BRAID_COMPAT_CANONICALIZER_H
#define BRAID_COMPAT_CANONICALIZER_H

#include "mlir/Pass/Pass.h"
#include "mlir/Transforms/Passes.h"

namespace mlir::braid::compat {

/// `--canonicalize` with its default options, less one pattern of MLIR 22.1.8.
/// That pattern moves an `scf.if` into the body of an `scf.while`, and
/// miscompiles a result that is passed on twice:
/// https://github.com/llvm/llvm-project/issues/219456
inline std::unique_ptr<Pass> createCanonicalizer() {
  GreedyRewriteConfig config;
  config.setUseTopDownTraversal(true);
  config.setRegionSimplificationLevel(GreedySimplifyRegionLevel::Normal);
  return createCanonicalizerPass(config,
                                 {"(anonymous namespace)::WhileMoveIfDown",
                                  "{anonymous}::WhileMoveIfDown"});
}

} // namespace mlir::braid::compat

#endif // BRAID_COMPAT_CANONICALIZER_H
