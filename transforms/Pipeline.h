#ifndef BRAID_TRANSFORMS_PIPELINE_H
#define BRAID_TRANSFORMS_PIPELINE_H

namespace mlir {
class OpPassManager;

namespace braid {

/// As the options of `--braid-bufferize`.
struct PipelineOptions {
  bool remarks = false;
  bool strictLoops = false;
};

/// Adds the passes of `--braid-pipeline` to a pass manager on a module.
void buildPipeline(OpPassManager &passes, PipelineOptions options = {});

/// Registers `--braid-pipeline`.
void registerPipeline();

} // namespace braid
} // namespace mlir

#endif // BRAID_TRANSFORMS_PIPELINE_H
