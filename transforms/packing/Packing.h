// Gives buffers offsets in one arena, so that no two that are alive together
// overlap. The result depends on the arguments alone, on any machine.

#ifndef BRAID_TRANSFORMS_PACKING_PACKING_H
#define BRAID_TRANSFORMS_PACKING_PACKING_H

#include <cstdint>
#include <optional>
#include <vector>

namespace mlir::braid::packing {

/// Needs `size` bytes from time `begin` up to, but not including, `end`. One
/// with no bytes or no time gets offset 0 and takes no room.
struct Buffer {
  int64_t begin, end;
  uint64_t size;
  /// A power of two.
  uint64_t alignment = 1;
};

struct Options {
  std::optional<uint64_t> capacity;
  /// Limits the search. 0 is the default effort.
  uint64_t steps = 0;
};

struct Packing {
  std::vector<uint64_t> offsets;
  /// The end of the highest buffer, not rounded up.
  uint64_t size;
};

struct Peak {
  uint64_t bytes;
  int64_t time;
};

/// The most bytes alive at once, and the first time at which they are. No
/// packing is smaller.
Peak findPeak(const std::vector<Buffer> &buffers);

/// Returns a valid packing: the first that fits the capacity, or else the
/// smallest found. All sizes and alignments must sum to less than 2^62.
Packing pack(const std::vector<Buffer> &buffers, const Options &options = {});

} // namespace mlir::braid::packing

#endif // BRAID_TRANSFORMS_PACKING_PACKING_H
