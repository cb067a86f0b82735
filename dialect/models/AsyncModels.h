#ifndef BRAID_DIALECT_MODELS_ASYNCMODELS_H
#define BRAID_DIALECT_MODELS_ASYNCMODELS_H

namespace mlir {
class DialectRegistry;

namespace braid {

/// Gives Braid's task interfaces to `async.execute`, `async.await` and
/// `!async.value`.
void registerAsyncModels(DialectRegistry &registry);

} // namespace braid
} // namespace mlir

#endif // BRAID_DIALECT_MODELS_ASYNCMODELS_H
