// Braid's bufferizer must cost less than upstream's best pipeline in all, and
// more only in the few cases that docs/reference/bufferizer.md lists.

#include "Costs.h"
#include "Cases.h"
#include "Check.h"

#include <gtest/gtest.h>

using namespace mlir;
using namespace mlir::braid::test;

static void expectLessThan(Rival rival, unsigned percentCopying,
                           unsigned percentAllocating) {
  std::unique_ptr<MLIRContext> context = createContext();
  unsigned total = 0, compared = 0, transformed = 0, copyMore = 0,
           allocateMore = 0;
  Comparison sum;
  for (unsigned seed : getSeeds(200)) {
    ++total;
    Case test = makeCaseForUpstream(seed, *context);
    ASSERT_TRUE(test.program) << "seed " << seed;
    std::optional<Comparison> found = compareCosts(*test.program, rival);
    if (!found)
      continue;
    ++compared;
    transformed += test.upstream == Case::Transformed;
    copyMore += found->copiesMore();
    allocateMore += found->allocatesMore();
    sum.braid += found->braid;
    sum.rival += found->rival;
    if (found->copiesMore() || found->allocatesMore())
      llvm::outs() << "seed " << seed
                   << (found->copiesMore() ? " copies" : " allocates")
                   << " more: " << found->braid << ", against " << found->rival
                   << '\n';
    llvm::outs().flush();
  }
  llvm::outs() << compared << " of " << total << " programs compared, "
               << transformed
               << " of them transformed by upstream: " << copyMore
               << " copy more, " << allocateMore
               << " allocate more\nBraid: " << sum.braid
               << "\nRival: " << sum.rival << '\n';
  llvm::outs().flush();
  EXPECT_GE(compared, total * 2 / 5);
  EXPECT_GE(transformed, total / 10);
  EXPECT_LE(copyMore * 100, compared * percentCopying);
  EXPECT_LE(allocateMore * 100, compared * percentAllocating);
  EXPECT_FALSE(sum.copiesMore());
  EXPECT_FALSE(sum.allocatesMore());
}

TEST(RandomPrograms, CostLessThanUnderUpstream) {
  expectLessThan(Rival::Upstream, 7, 3);
}

TEST(RandomPrograms, CostLessWhenOptimized) {
  expectLessThan(Rival::Unoptimized, 4, 4);
}
