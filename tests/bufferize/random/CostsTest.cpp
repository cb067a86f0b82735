// Braid's bufferizer must cost no more than upstream's best pipeline.

#include "Costs.h"
#include "Cases.h"
#include "Check.h"

#include <gtest/gtest.h>

using namespace mlir;
using namespace mlir::braid::test;

TEST(RandomPrograms, CostNoMoreThanUnderUpstream) {
  std::unique_ptr<MLIRContext> context = createContext();
  unsigned total = 0, compared = 0, transformed = 0, copyMore = 0,
           allocateMore = 0;
  Comparison sum;
  for (unsigned seed : getSeeds(200)) {
    ++total;
    Case test = makeCaseForUpstream(seed, *context);
    ASSERT_TRUE(test.program) << "seed " << seed;
    std::optional<Comparison> found = compareCosts(*test.program);
    if (!found)
      continue;
    ++compared;
    transformed += test.upstream == Case::Transformed;
    copyMore += found->copiesMore();
    allocateMore += found->allocatesMore();
    sum.braid += found->braid;
    sum.upstream += found->upstream;
    if (found->copiesMore() || found->allocatesMore())
      llvm::outs() << "seed " << seed
                   << (found->copiesMore() ? " copies" : " allocates")
                   << " more: " << found->braid << ", against "
                   << found->upstream << '\n';
    llvm::outs().flush();
  }
  llvm::outs() << compared << " of " << total << " programs compared, "
               << transformed
               << " of them transformed by upstream: " << copyMore
               << " copy more, " << allocateMore
               << " allocate more\nBraid: " << sum.braid
               << "\nUpstream: " << sum.upstream << '\n';
  llvm::outs().flush();
  EXPECT_GE(compared, total / 2);
  EXPECT_GE(transformed, total / 10);
  EXPECT_EQ(copyMore, 0u);
  EXPECT_EQ(allocateMore, 0u);
}
