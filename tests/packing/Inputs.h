// Seeded inputs for the packer, and the check of its results.

#ifndef BRAID_TESTS_PACKING_INPUTS_H
#define BRAID_TESTS_PACKING_INPUTS_H

#include "braid/transforms/packing/Packing.h"

#include "gtest/gtest.h"

#include <algorithm>
#include <random>

namespace mlir::braid::packing {

using Buffers = std::vector<Buffer>;

/// The standard fixes what an engine yields, but not a distribution.
class Random {
public:
  explicit Random(uint64_t seed) : engine(seed) {}
  int64_t below(int64_t limit) { return engine() % limit; }

private:
  std::mt19937_64 engine;
};

inline bool liveTogether(const Buffer &a, const Buffer &b) {
  return std::max(a.begin, b.begin) < std::min(a.end, b.end);
}

inline testing::AssertionResult isValid(const Buffers &buffers,
                                        const Packing &packing) {
  if (packing.offsets.size() != buffers.size())
    return testing::AssertionFailure() << "wrong number of offsets";
  std::vector<size_t> order, alive;
  for (size_t i = 0; i < buffers.size(); ++i) {
    if (packing.offsets[i] % buffers[i].alignment != 0)
      return testing::AssertionFailure() << i << " is misaligned";
    if (buffers[i].size != 0 && buffers[i].begin < buffers[i].end)
      order.push_back(i);
  }
  std::sort(order.begin(), order.end(), [&](size_t a, size_t b) {
    return buffers[a].begin < buffers[b].begin;
  });

  auto top = [&](size_t i) { return packing.offsets[i] + buffers[i].size; };
  uint64_t size = 0;
  for (size_t i : order) {
    auto isDead = [&](size_t j) { return buffers[j].end <= buffers[i].begin; };
    alive.erase(std::remove_if(alive.begin(), alive.end(), isDead),
                alive.end());
    for (size_t j : alive)
      if (packing.offsets[i] < top(j) && packing.offsets[j] < top(i))
        return testing::AssertionFailure() << i << " overlaps " << j;
    alive.push_back(i);
    size = std::max(size, top(i));
  }
  if (size != packing.size)
    return testing::AssertionFailure()
           << "the size is " << size << ", not " << packing.size;
  return testing::AssertionSuccess();
}

/// Has alignments up to 2^`maxShift`.
inline Buffers makeRandom(Random &random, int count, int duration, int maxSize,
                          int maxShift) {
  Buffers buffers;
  for (int i = 0; i < count; ++i) {
    int64_t begin = random.below(duration);
    buffers.push_back({begin, begin + 1 + random.below(duration - begin),
                       uint64_t(1 + random.below(maxSize)),
                       uint64_t(1) << random.below(maxShift + 1)});
  }
  return buffers;
}

/// Tiles a rectangle, so `height` is both the peak and the optimum.
inline Buffers makePerfect(Random &random, int duration, uint64_t height) {
  Buffers buffers;
  std::vector<uint64_t> floors(duration);
  while (true) {
    auto first = std::min_element(floors.begin(), floors.end());
    uint64_t floor = *first;
    if (floor == height)
      break;
    auto last = std::find_if(first, floors.end(),
                             [&](uint64_t other) { return other != floor; });
    last = first + 1 + random.below(last - first);
    uint64_t top = std::min(height, floor + 1 + random.below(height / 3));
    // Tops that meet their neighbors leave room for long buffers.
    if (first != floors.begin() && random.below(4) != 0)
      top = first[-1];
    else if (last != floors.end() && *last > floor && random.below(4) != 0)
      top = *last;
    buffers.push_back(
        {first - floors.begin(), last - floors.begin(), top - floor});
    std::fill(first, last, top);
  }
  for (size_t i = 1; i < buffers.size(); ++i)
    std::swap(buffers[i], buffers[random.below(i + 1)]);
  return buffers;
}

/// Mostly short lifetimes, and a few long ones, as in a neural network.
inline Buffers makeModel(Random &random, int count) {
  Buffers buffers;
  for (int i = 0; i < count; ++i) {
    int64_t length = 2 + random.below(random.below(10) == 0 ? 60 : 4);
    uint64_t size = 100 + random.below(600);
    buffers.push_back({i, i + length, size << random.below(10), 64});
  }
  return buffers;
}

} // namespace mlir::braid::packing

#endif // BRAID_TESTS_PACKING_INPUTS_H
