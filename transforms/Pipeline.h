#ifndef BRAID_TRANSFORMS_PIPELINE_H
#define BRAID_TRANSFORMS_PIPELINE_H

namespace mlir {
class OpPassManager;

namespace braid {
struct BufferizeOptions;
struct OptimizePassOptions;

/// As the options of `--braid-bufferize` of the same names.
struct PipelineOptions {
  bool remarks = false;
  bool strictLoops = false;
};

/// Adds the passes of `--braid-pipeline` to a pass manager on a module.
void buildPipeline(OpPassManager &passes, PipelineOptions options = {});

/// The same, with any of the bufferizer's options. Hooks can create ops only of
/// dialects that the bufferizer depends on, or that are loaded beforehand.
void buildPipelineWith(OpPassManager &passes, const BufferizeOptions &options);

/// The same, with `--braid-optimize` before the bufferizer.
void buildOptimizingPipeline(OpPassManager &passes,
                             const OptimizePassOptions &optimize,
                             const BufferizeOptions &options);

/// Registers `--braid-pipeline`.
void registerPipeline();

} // namespace braid
} // namespace mlir

#endif // BRAID_TRANSFORMS_PIPELINE_H
