#ifndef BRAID_DIALECT_MODELS_BUFFERIZATIONMODELS_H
#define BRAID_DIALECT_MODELS_BUFFERIZATIONMODELS_H

namespace mlir {
class DialectRegistry;

namespace braid {

/// Lets stock `--one-shot-bufferize` handle `braid.while`. `--braid-bufferize`
/// does not need this.
void registerBufferizationModels(DialectRegistry &registry);

} // namespace braid
} // namespace mlir

#endif // BRAID_DIALECT_MODELS_BUFFERIZATIONMODELS_H
