#include "Inputs.h"

using namespace mlir::braid::packing;

static uint64_t packedSize(const Buffers &buffers,
                           const Options &options = {}) {
  Packing packing = pack(buffers, options);
  EXPECT_TRUE(isValid(buffers, packing));
  return packing.size;
}

/// An input with a peak of 1,000 that first fit does not reach.
static Buffers makeHard() {
  Random random(1);
  return makePerfect(random, 24, 1000);
}

TEST(Peak, IsTheFirstTimeWithTheMostBytes) {
  Peak peak = findPeak({{-5, 0, 3}, {-2, 1, 4}, {0, 2, 1}, {6, 7, 7}});
  EXPECT_EQ(peak.bytes, 7U);
  EXPECT_EQ(peak.time, -2);
}

TEST(Peak, IgnoresPaddingAndEmptyLifetimes) {
  EXPECT_EQ(findPeak({{0, 2, 1, 64}, {0, 2, 1, 64}, {1, 1, 9}}).bytes, 2U);
  EXPECT_EQ(findPeak({}).bytes, 0U);
}

TEST(Pack, NoBuffers) {
  EXPECT_EQ(packedSize({}), 0U);
  EXPECT_EQ(packedSize({}, {0}), 0U);
}

TEST(Pack, EmptyBuffersTakeNoRoom) {
  Packing packing = pack({{0, 4, 0, 64}, {2, 2, 8}, {3, 1, 8}, {0, 4, 5}});
  EXPECT_EQ(packing.offsets, std::vector<uint64_t>(4, 0));
  EXPECT_EQ(packing.size, 5U);
}

TEST(Pack, ABufferMayBeginWhereAnotherEnds) {
  EXPECT_EQ(packedSize({{0, 1, 8}, {1, 2, 8}}), 8U);
  EXPECT_EQ(packedSize({{0, 2, 8}, {1, 2, 8}}), 16U);
}

TEST(Pack, TheMostPaddedBufferGoesOnTop) {
  EXPECT_EQ(packedSize({{0, 1, 65, 64}, {0, 1, 60, 64}}), 64U + 65);
}

TEST(Pack, LooselyAlignedBuffersUsePadding) {
  EXPECT_EQ(packedSize({{0, 1, 40, 64}, {0, 1, 40, 64}, {0, 1, 24, 8}}), 104U);
}

TEST(Pack, ExtremeTimesAndSizes) {
  uint64_t huge = uint64_t(1) << 59;
  EXPECT_EQ(packedSize({{INT64_MIN, INT64_MAX, huge + 1},
                        {INT64_MIN, 0, huge, huge},
                        {0, INT64_MAX, huge}}),
            2 * huge + 1);

  Buffers buffers = makeHard();
  for (Buffer &buffer : buffers)
    buffer.size <<= 47;
  EXPECT_EQ(packedSize(buffers, {uint64_t(1000) << 47}), uint64_t(1000) << 47);
}

TEST(Pack, ManyEqualBuffers) {
  EXPECT_EQ(packedSize(Buffers(300, {0, 1, 100, 64})), 299U * 128 + 100);
}

TEST(Pack, StepsLimitTheSearch) {
  EXPECT_GT(packedSize(makeHard(), {std::nullopt, 1}), 1000U);
  EXPECT_GT(packedSize(makeHard(), {1000, 1}), 1000U);
  EXPECT_EQ(packedSize(makeHard(), {std::nullopt, 10'000'000}), 1000U);
}

TEST(Pack, StopsOnceItFits) {
  uint64_t greedy = packedSize(makeHard(), {std::nullopt, 1});
  EXPECT_EQ(packedSize(makeHard(), {greedy}), greedy);
  EXPECT_LT(packedSize(makeHard(), {greedy - 1}), greedy);
  EXPECT_GE(packedSize(makeHard(), {UINT64_MAX}), greedy);
}

TEST(Pack, ACapacityBelowThePeakGetsTheDefaultPacking) {
  EXPECT_EQ(pack(makeHard(), {999}).offsets, pack(makeHard()).offsets);
  EXPECT_EQ(pack(makeHard(), {0}).offsets, pack(makeHard()).offsets);
}

TEST(Pack, SearchesEachIndependentPart) {
  Buffers buffers;
  for (int64_t shift : {0, 100, 200})
    for (const Buffer &buffer : makeHard())
      buffers.push_back(
          {buffer.begin + shift, buffer.end + shift, buffer.size});
  EXPECT_EQ(packedSize(buffers, {1000}), 1000U);
}
