#ifndef BRAID_TRANSFORMS_REGISTER_H
#define BRAID_TRANSFORMS_REGISTER_H

namespace mlir {
class DialectRegistry;

namespace braid {

constexpr const char *version = "0.1.0";

/// Adds Braid's dialect, and the interface models that its passes rely on.
void registerDialects(DialectRegistry &registry);

/// Makes Braid's passes and pipelines available by name.
void registerPasses();

} // namespace braid
} // namespace mlir

#endif // BRAID_TRANSFORMS_REGISTER_H
