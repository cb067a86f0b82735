// Each seed's program must do the same before and after its passes.

#include "Cases.h"
#include "Check.h"
#include "Isolate.h"

#include "llvm/ADT/StringSet.h"

#include <gtest/gtest.h>

using namespace mlir;
using namespace mlir::braid::test;

namespace {
/// A letter for each thing that is counted.
enum Event : char { Failed = 'f', Refused = 'r', Changed = 'c', Broken = 'b' };

std::string getEvents(const Case &test, const Verdict &verdict) {
  return std::string(!verdict.failure.empty(), Failed) +
         std::string(verdict.isRefusal(), Refused) +
         std::string(test.upstream == Case::Transformed, Changed) +
         std::string(test.upstream == Case::Broken, Broken);
}

class RandomPrograms : public testing::Test {
protected:
  /// Returns whether all seeds pass. One process for them all is faster.
  bool checkTogether(ArrayRef<unsigned> seeds) {
    Isolated run = isolate([&] {
      std::string found;
      for (unsigned seed : seeds) {
        Case test = makeCase(seed, *context);
        found += test.program
                     ? getEvents(test, checkHere(*test.program, test.pipeline))
                     : std::string(1, Failed);
        if (llvm::is_contained(found, Failed))
          break;
      }
      return found;
    });
    if (!run.crash.empty() || llvm::is_contained(run.result, Failed))
      return false;
    events += run.result;
    return true;
  }

  /// Prints a line for a failure, and shrinks the first of a few kinds.
  void checkAlone(unsigned seed) {
    Case test = makeCase(seed, *context);
    Verdict verdict = test.program
                          ? check(*test.program, test.pipeline)
                          : Verdict{"the program is invalid", "see above"};
    events += getEvents(test, verdict);
    if (verdict.failure.empty())
      return;
    std::cout << "seed " << seed << ": " << test.pipeline << ": "
              << verdict.failure << "; " << verdict.detail << std::endl;
    if (test.program && shrunk.size() < 3 &&
        shrunk.insert(verdict.failure).second)
      std::cout << shrinkFailure(*test.program, test.pipeline, verdict)
                << std::endl;
  }

  size_t count(Event event) const { return llvm::count(events, event); }

  std::unique_ptr<MLIRContext> context = createContext();
  std::string events;
  llvm::StringSet<> shrunk;
};

TEST_F(RandomPrograms, KeepTheirMeaning) {
  SmallVector<unsigned> seeds = llvm::to_vector(getSeeds(400));
  for (size_t first = 0; first < seeds.size(); first += 16) {
    ArrayRef<unsigned> batch = ArrayRef(seeds).drop_front(first).take_front(16);
    if (checkTogether(batch))
      continue;
    size_t before = count(Failed);
    for (unsigned seed : batch)
      checkAlone(seed);
    EXPECT_GT(count(Failed), before)
        << "the seeds from " << batch.front() << " fail only in one process";
  }

  std::cout << seeds.size() << " programs: " << count(Failed) << " failed, "
            << count(Refused) << " refused, " << count(Changed)
            << " transformed by upstream, " << count(Broken) << " broken by it"
            << std::endl;
  EXPECT_EQ(count(Failed), 0u);
  // Otherwise the test would cover less than it seems to.
  EXPECT_LE(count(Broken), 2 + count(Changed) / 10);
  EXPECT_GE(count(Changed), seeds.size() / 40);
  EXPECT_LE(count(Refused), 2 + seeds.size() / 10);
}
} // namespace
