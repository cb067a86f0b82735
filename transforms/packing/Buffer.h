// What the packer takes and gives.

#ifndef BRAID_TRANSFORMS_PACKING_BUFFER_H
#define BRAID_TRANSFORMS_PACKING_BUFFER_H

#include <cstdint>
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

} // namespace mlir::braid::packing

#endif // BRAID_TRANSFORMS_PACKING_BUFFER_H
