#ifndef BRAID_TOOLS_UPSTREAM_H
#define BRAID_TOOLS_UPSTREAM_H

namespace mlir {
class DialectRegistry;

namespace braid {

/// Adds every upstream dialect, extension and translation to LLVM IR.
void registerUpstreamDialects(DialectRegistry &registry);

/// Makes every upstream pass available by name.
void registerUpstreamPasses();

} // namespace braid
} // namespace mlir

#endif // BRAID_TOOLS_UPSTREAM_H
