// The bufferizer for callers that need more than its flags, such as hooks.

#ifndef BRAID_TRANSFORMS_BUFFERIZE_BUFFERIZE_H
#define BRAID_TRANSFORMS_BUFFERIZE_BUFFERIZE_H

#include "braid/transforms/bufferize/Options.h"
#include "mlir/Pass/Pass.h"

namespace mlir::braid {

/// Bufferizes the functions under `root`. If `root` is itself a function,
/// nothing outside its body changes.
LogicalResult runBufferize(Operation *root, const BufferizeOptions &options);

/// Adds the dialects that a pass must depend on to call `runBufferize`.
void getBufferizeDependentDialects(DialectRegistry &registry);

/// `--braid-bufferize`, with `options` in the place of its flags.
/// `addDialects` names the dialects whose ops the hooks create.
std::unique_ptr<Pass> createBufferizePassWith(
    const BufferizeOptions &options,
    std::function<void(DialectRegistry &)> addDialects = nullptr);

/// Whether `pass`, which is a `--braid-bufferize`, has `writable-arguments` in
/// effect.
bool takesWritableArguments(const Pass &pass);

} // namespace mlir::braid

#endif // BRAID_TRANSFORMS_BUFFERIZE_BUFFERIZE_H
