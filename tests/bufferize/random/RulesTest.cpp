// A rule may be listed only if the random test applies it.

#include "Cases.h"
#include "Check.h"

#include "braid/transforms/simplify/Rules.h"
#include "mlir/IR/Diagnostics.h"
#include "mlir/IR/PatternMatch.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Pass/PassRegistry.h"
#include "llvm/ADT/StringSet.h"

#include <gtest/gtest.h>

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::braid::test;

/// The names of all patterns that this MLIR has.
static std::string listPatterns(MLIRContext &context) {
  RewritePatternSet set(&context);
  for (Dialect *dialect : context.getLoadedDialects())
    dialect->getCanonicalizationPatterns(set);
  for (RegisteredOperationName name : context.getRegisteredOperations())
    name.getCanonicalizationPatterns(set, &context);
  std::string names;
  for (const auto &pattern : set.getNativePatterns())
    names += pattern->getDebugName().str() + " ";
  return names;
}

TEST(RandomPrograms, ApplyEveryRule) {
  std::unique_ptr<MLIRContext> context = createContext();
  std::string patterns = listPatterns(*context);
  llvm::StringSet<> unapplied;
  for (const simplify::RuleTable &table : simplify::getRuleTables())
    for (const simplify::Rule &rule : table.rules)
      // Some rules are for the patterns of another version.
      if (rule.name == simplify::folder || rule.name == simplify::unnamed ||
          StringRef(patterns).contains(rule.name))
        unapplied.insert(("applied " + rule.name + " to " + rule.root).str());
  ASSERT_GT(unapplied.size(), 100u);

  ScopedDiagnosticHandler handler(context.get(), [&](Diagnostic &remark) {
    unapplied.erase(remark.str());
  });
  auto passes = PassManager::on<ModuleOp>(context.get());
  ASSERT_TRUE(
      succeeded(parsePassPipeline("braid-lower-guards,braid-canonicalize{"
                                  "remarks},braid-elementwise-to-linalg,"
                                  "braid-bufferize,braid-canonicalize{remarks}",
                                  passes)));
  for (unsigned seed = 0; seed < 3000 && !unapplied.empty(); ++seed)
    (void)passes.run(*makeCase(seed, *context).program);
  for (StringRef rule : unapplied.keys())
    ADD_FAILURE() << "no program has " << rule.str();
}
