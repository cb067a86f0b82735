#ifndef BRAID_DIALECT_MODELS_GUARDMODELS_H
#define BRAID_DIALECT_MODELS_GUARDMODELS_H

namespace mlir {
class DialectRegistry;

namespace braid {

/// Lets `braid.read` and `braid.write` be bufferized.
void registerGuardExtensions(DialectRegistry &registry);

} // namespace braid
} // namespace mlir

#endif // BRAID_DIALECT_MODELS_GUARDMODELS_H
