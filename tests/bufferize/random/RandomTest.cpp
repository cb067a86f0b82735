// BRAID_SEEDS=first:count runs other programs than the usual few hundred.

#include "Generator.h"

#include "braid/tests/bufferize/random/interpreter/Interpreter.h"
#include "braid/tools/Upstream.h"
#include "braid/transforms/Register.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Pass/PassRegistry.h"

#include <gtest/gtest.h>

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::braid::test;

namespace {
class RandomPrograms : public testing::Test {
protected:
  static void SetUpTestSuite() {
    registerUpstreamPasses();
    registerPasses();
  }

  RandomPrograms() {
    DialectRegistry registry;
    registerUpstreamDialects(registry);
    registerDialects(registry);
    context.appendDialectRegistry(registry);
  }

  void check(StringRef pipeline, Features features, bool frees,
             unsigned count) {
    unsigned first = 0;
    // Sanitizers make each program some twenty times as slow.
    count /= LLVM_ADDRESS_SANITIZER_BUILD ? 5 : 1;
    if (const char *seeds = std::getenv("BRAID_SEEDS"))
      ASSERT_EQ(std::sscanf(seeds, "%u:%u", &first, &count), 2);
    PassManager passes(&context, ModuleOp::getOperationName());
    ASSERT_TRUE(succeeded(parsePassPipeline(pipeline, passes)));

    for (unsigned seed = first; seed < first + count; ++seed) {
      std::string program = generateProgram(seed, features);
      SCOPED_TRACE("seed " + std::to_string(seed) + ":\n" + program);
      auto module = parseSourceString<ModuleOp>(program, &context);
      ASSERT_TRUE(module);
      Outcome expected = interpret(*module, Schedule::TasksFirst);
      ASSERT_EQ(expected.fault, "");

      ASSERT_TRUE(succeeded(passes.run(*module)));
      for (Schedule schedule : {Schedule::TasksFirst, Schedule::TasksLast}) {
        Outcome found = interpret(*module, schedule);
        ASSERT_EQ(found.fault, "");
        ASSERT_EQ(found.printed, expected.printed);
        ASSERT_TRUE(!frees || found.leaks == 0) << found.leaks << " leaks";
      }
    }
  }

  MLIRContext context{MLIRContext::Threading::DISABLED};
};

TEST_F(RandomPrograms, Bufferize) {
  check("braid-lower-guards,braid-bufferize", Features::All, /*frees=*/true,
        400);
}

TEST_F(RandomPrograms, WholePipeline) {
  check("convert-to-braid,braid-pipeline", Features::All, /*frees=*/true, 100);
}

TEST_F(RandomPrograms, StockBufferizerOnBraidWhile) {
  check("one-shot-bufferize", Features::BraidWhile, /*frees=*/false, 100);
}
} // namespace
