#ifndef BRAID_DIALECT_MODELS_ARRAYMODELS_H
#define BRAID_DIALECT_MODELS_ARRAYMODELS_H

namespace mlir {
class DialectRegistry;

namespace braid {

/// Lets the array ops bufferize and reify their result shapes.
void registerArrayExtensions(DialectRegistry &registry);

} // namespace braid
} // namespace mlir

#endif // BRAID_DIALECT_MODELS_ARRAYMODELS_H
