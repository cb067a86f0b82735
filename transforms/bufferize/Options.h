#ifndef BRAID_TRANSFORMS_BUFFERIZE_OPTIONS_H
#define BRAID_TRANSFORMS_BUFFERIZE_OPTIONS_H

#include "mlir/Dialect/Bufferization/IR/BufferizableOpInterface.h"

namespace mlir::braid {

/// Upstream's options and hooks, and Braid's own. See
/// docs/reference/bufferizer-options.md.
struct BufferizeOptions : bufferization::BufferizationOptions {
  /// The defaults of `--braid-bufferize`: function boundaries are bufferized,
  /// with identity layouts.
  BufferizeOptions();
  /// Keeps each of upstream's settings, its defaults included.
  explicit BufferizeOptions(const bufferization::BufferizationOptions &upstream)
      : BufferizationOptions(upstream) {}

  /// Frees each buffer after its last use. Buffers are reused either way.
  bool frees = true;
  /// Public and external functions may write each tensor argument that has no
  /// attribute to the contrary.
  bool writableArguments = false;
  /// A public function returns an argument, or a view of one, without a copy.
  bool resultsMayAlias = false;

  /// Names each allocation and copy that is left in a loop.
  bool remarks = false;
  /// Makes each of those an error.
  bool strictLoops = false;

  /// Frees what `allocationFn` made. The memref may have another shape than it
  /// was allocated with. With an `allocationFn` and none of this, nothing is
  /// freed.
  using DeallocationFn =
      std::function<LogicalResult(OpBuilder &, Location, Value)>;
  std::optional<DeallocationFn> deallocationFn;

  /// Whether buffers may come from elsewhere than `memref.alloc`.
  bool hasOwnAllocator() const { return allocationFn || deallocationFn; }

  /// Frees `buffer`, unless these options ask for no frees.
  LogicalResult createDealloc(OpBuilder &builder, Location loc,
                              Value buffer) const;

  /// Reports at `loc` the first setting that the bufferizer cannot honour.
  LogicalResult verify(Location loc) const;
};

} // namespace mlir::braid

#endif // BRAID_TRANSFORMS_BUFFERIZE_OPTIONS_H
