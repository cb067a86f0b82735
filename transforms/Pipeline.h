#ifndef BRAID_TRANSFORMS_PIPELINE_H
#define BRAID_TRANSFORMS_PIPELINE_H

namespace mlir {
class OpPassManager;

namespace braid {

/// Adds the passes of `--braid-pipeline` to a pass manager on a module.
void buildPipeline(OpPassManager &passes);

} // namespace braid
} // namespace mlir

#endif // BRAID_TRANSFORMS_PIPELINE_H
