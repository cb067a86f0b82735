// Gives buffers offsets in one arena, so that no two that are alive together
// overlap. The result depends on the arguments alone, on any machine.

#ifndef BRAID_TRANSFORMS_PACKING_PACKING_H
#define BRAID_TRANSFORMS_PACKING_PACKING_H

#include "braid/transforms/packing/Buffer.h"

#include <optional>

namespace mlir::braid::packing {

struct Options {
  std::optional<uint64_t> capacity;
  /// Limits the search. 0 is the default effort.
  uint64_t steps = 0;
};

/// Returns a valid packing: the first that fits the capacity, or else the
/// smallest found. All sizes and alignments must sum to less than 2^62.
Packing pack(const std::vector<Buffer> &buffers, const Options &options = {});

} // namespace mlir::braid::packing

#endif // BRAID_TRANSFORMS_PACKING_PACKING_H
