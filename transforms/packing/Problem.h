// The form in which the packer's algorithms see buffers.

#ifndef BRAID_TRANSFORMS_PACKING_PROBLEM_H
#define BRAID_TRANSFORMS_PACKING_PROBLEM_H

#include "braid/transforms/packing/Buffer.h"

#include <cstddef>

namespace mlir::braid::packing {

inline uint64_t alignUp(uint64_t value, uint64_t alignment) {
  return (value + alignment - 1) & ~(alignment - 1);
}

/// A buffer that is alive in the sections [begin, end).
struct Item {
  unsigned begin, end;
  uint64_t size, alignment;
  /// The size, with the padding that no item is aligned loosely enough to use.
  uint64_t extent;
  /// What it adds at least to a stack of items, unless it is the top one.
  uint64_t weight;
  /// Its index among the caller's buffers.
  size_t buffer;
};

/// Items that overlap no others in time. A section is a maximal set of items
/// that are alive together; no other moment adds a constraint.
struct Problem {
  /// In order of `begin`.
  std::vector<Item> items;
  unsigned numSections = 0;
  /// The least alignment, which divides every offset.
  uint64_t quantum = 1;
  /// For each section, the sum of its weights, and the most by which the top
  /// item can fall short of its own.
  std::vector<uint64_t> load, overhang;
  /// No packing is smaller. Unlike the peak, it counts padding.
  uint64_t bound = 0;

  /// Adds the size to an offset for each item.
  Packing measure(std::vector<uint64_t> offsets) const;
};

/// Splits the buffers that take room into independent problems.
std::vector<Problem> splitIntoProblems(const std::vector<Buffer> &buffers);

} // namespace mlir::braid::packing

#endif // BRAID_TRANSFORMS_PACKING_PROBLEM_H
