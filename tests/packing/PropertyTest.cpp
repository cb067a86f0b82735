#include "Inputs.h"

#include "braid/transforms/packing/Search.h"

using namespace mlir::braid::packing;

/// Tries every order in which to drop the buffers from `next` on onto those
/// before. An optimal packing, taken by offset, is one of them.
static void dropInEveryOrder(Buffers &buffers, std::vector<uint64_t> &tops,
                             size_t next, uint64_t size, uint64_t &best) {
  if (next == buffers.size())
    best = size;
  for (size_t i = next; i < buffers.size() && size < best; ++i) {
    std::swap(buffers[next], buffers[i]);
    uint64_t floor = 0;
    for (size_t j = 0; j < next; ++j)
      if (liveTogether(buffers[j], buffers[next]))
        floor = std::max(floor, tops[j]);
    tops[next] = alignUp(floor, buffers[next].alignment) + buffers[next].size;
    if (tops[next] < best)
      dropInEveryOrder(buffers, tops, next + 1, std::max(size, tops[next]),
                       best);
    std::swap(buffers[next], buffers[i]);
  }
}

static uint64_t findOptimum(Buffers buffers) {
  std::vector<uint64_t> tops(buffers.size());
  uint64_t best = UINT64_MAX;
  dropInEveryOrder(buffers, tops, 0, 0, best);
  return best;
}

/// Runs the search alone, since first fit would hide its misses.
static Search::Outcome search(const Buffers &buffers, uint64_t capacity) {
  for (const Problem &problem : splitIntoProblems(buffers)) {
    if (capacity < problem.bound)
      return Search::Outcome::Impossible;
    uint64_t steps = 0;
    Search search(problem, steps);
    Search::Outcome outcome = search.find(capacity, UINT64_MAX, 100'000'000);
    if (outcome != Search::Outcome::Found)
      return outcome;
    EXPECT_LE(search.getPacking().size, capacity);
  }
  return Search::Outcome::Found;
}

TEST(Property, TinyInputsAreOptimal) {
  int numAbovePeak = 0;
  for (int seed = 0; seed < 1000; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    Buffers buffers = makeRandom(random, 3 + seed % 4, 5, 12, seed % 5);
    if (seed % 3 == 0)
      for (Buffer &buffer : buffers)
        buffer.alignment = 4;
    uint64_t optimum = findOptimum(buffers);
    numAbovePeak += optimum > findPeak(buffers).bytes;

    Packing packing = pack(buffers);
    ASSERT_TRUE(isValid(buffers, packing));
    ASSERT_EQ(packing.size, optimum);
    ASSERT_EQ(pack(buffers, {optimum - 1}).size, optimum);
    ASSERT_EQ(search(buffers, optimum), Search::Outcome::Found);
    ASSERT_EQ(search(buffers, optimum - 1), Search::Outcome::Impossible);
  }
  EXPECT_GT(numAbovePeak, 300);
}

TEST(Property, PerfectPackingsAreFound) {
  int numBeyondFirstFit = 0;
  for (int seed = 0; seed < 60; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    uint64_t height = seed % 2 ? 24 : 1000;
    Buffers buffers = makePerfect(random, 8 + seed / 3, height);
    ASSERT_EQ(findPeak(buffers).bytes, height);
    numBeyondFirstFit += pack(buffers, {std::nullopt, 1}).size > height;

    Packing packing = pack(buffers, {height});
    ASSERT_TRUE(isValid(buffers, packing));
    ASSERT_EQ(packing.size, height);
  }
  EXPECT_GT(numBeyondFirstFit, 20);
}

TEST(Property, AnyEffortGivesOneValidPacking) {
  for (int seed = 0; seed < 60; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    Buffers buffers = makeRandom(random, 10 + seed, 30, 300, seed % 8);
    uint64_t peak = findPeak(buffers).bytes;
    Options options{std::nullopt, uint64_t(1) << seed % 18};
    if (seed % 3 == 0)
      options.capacity = peak + random.below(100);

    Packing packing = pack(buffers, options);
    ASSERT_TRUE(isValid(buffers, packing));
    ASSERT_GE(packing.size, peak);
    ASSERT_EQ(pack(buffers, options).offsets, packing.offsets);
  }
}

TEST(Property, AModelComesCloseToItsPeak) {
  Random random(1);
  Buffers buffers = makeModel(random, 2000);
  Packing packing = pack(buffers);
  ASSERT_TRUE(isValid(buffers, packing));
  uint64_t peak = findPeak(buffers).bytes;
  EXPECT_LE(packing.size, peak + peak / 100);
}

TEST(Property, FirstFitStaysValidWhenItRunsOutOfProbes) {
  // No two of these merge, so each one has to pass all those before it.
  Buffers buffers(5000, {0, 1, 8, 16});
  buffers.push_back({0, 1, 1});
  Packing packing = pack(buffers, {std::nullopt, 1});
  std::sort(packing.offsets.begin(), packing.offsets.end());
  for (uint64_t i = 0; i < 5000; ++i)
    ASSERT_EQ(packing.offsets[i], 16 * i);
  // With probes to spare, the last would have found the gap at 8.
  EXPECT_EQ(packing.offsets.back(), 16U * 4999 + 8);
}
