#include "EmbedderDialect.h"
#include "braid/transforms/inline/Passes.h"
#include "braid/transforms/inline/Planner.h"
#include "mlir/Bytecode/BytecodeWriter.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Support/DebugStringHelper.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "gtest/gtest.h"

using namespace mlir;
using namespace mlir::braid;

namespace {
class InlineTest : public testing::Test {
protected:
  InlineTest() { context.loadDialect<toy::ToyDialect>(); }

  /// Adds a function from i32 to i32. `steps` are calls, as `@name`, and kinds
  /// of work; each is located at its own text.
  void define(StringRef name, StringRef visibility,
              ArrayRef<std::string> steps) {
    source += "\"toy.def\"() ({ ^entry(%0: i32):\n";
    for (auto [i, step] : llvm::enumerate(steps)) {
      std::string op = step[0] == '@' ? "invoke" : "work";
      std::string attr =
          step[0] == '@' ? "target = " + step : "kind = \"" + step + "\"";
      source += llvm::formatv(
          R"(%{0} = "toy.{1}"(%{2}) {{{3}} : (i32) -> i32 loc("{4}"))"
          "\n",
          i + 1, op, i, attr, step);
    }
    source += llvm::formatv(R"("toy.give"(%{0}) : (i32) -> ()
        }) {{sym_name = "{1}", sym_visibility = "{2}", type = (i32) -> i32} : () -> ()
        )",
                            steps.size(), name, visibility);
  }

  void parse() {
    module = parseSourceString<ModuleOp>(source, &context);
    ASSERT_TRUE(module);
  }

  void run(BraidInlinePassOptions options = {}, InlinePolicy policy = {}) {
    ASSERT_NO_FATAL_FAILURE(parse());
    PassManager passes(&context);
    passes.addPass(
        createBraidInlinePass(std::move(options), std::move(policy)));
    ASSERT_TRUE(succeeded(passes.run(*module)));
  }

  /// Returns the calls and the work in `name`, as `define` takes them.
  std::string getSteps(StringRef name) {
    Operation *function = module->lookupSymbol(name);
    if (!function)
      return "erased";
    std::vector<std::string> steps;
    function->walk([&](Operation *op) {
      if (auto kind = op->getAttrOfType<StringAttr>("kind"))
        steps.push_back(kind.str());
      else if (Attribute target = op->getAttr("target"))
        steps.push_back(debugString(target));
      else if (isa<toy::LambdaOp, toy::InvokeOp>(op))
        steps.push_back(op->getName().stripDialect().str());
    });
    return llvm::join(steps, " ");
  }

  int64_t countOps() {
    int64_t count = 0;
    module->walk([&](Operation *) { ++count; });
    return count;
  }

  /// Inlines a chain of `length` calls, and checks the location of its end.
  void expectFullLocation(unsigned length, StringRef visibility);

  MLIRContext context;
  std::string source;
  OwningOpRef<ModuleOp> module;
};
} // namespace

TEST_F(InlineTest, InlinesAnUnknownDialect) {
  define("leaf", "private", {"a"});
  define("middle", "private", {"@leaf", "b", "@leaf"});
  define("unused", "private", {"@unused"});
  define("main", "public", {"c", "@middle", "d"});
  ASSERT_NO_FATAL_FAILURE(run());
  EXPECT_EQ(getSteps("main"), "c a b a d");
  for (StringRef name : {"leaf", "middle", "unused"})
    EXPECT_EQ(getSteps(name), "erased");
}

TEST_F(InlineTest, ConvertsAndHandlesArgumentsAndResults) {
  source = R"(
    "toy.def"() ({ ^entry(%x: i64):
      %y = "toy.work"(%x) {kind = "body"} : (i64) -> i64
      "toy.give"(%y) : (i64) -> ()
    }) {sym_name = "wide", type = (i64) -> i64, args = [{owned}], results = [{owned}]} : () -> ()
    "toy.def"() ({ ^entry(%x: i32):
      %y = "toy.invoke"(%x) {target = @wide} : (i32) -> i16
      %z = "toy.invoke"(%y) {target = @wide} : (i16) -> f32
      "toy.give"(%z) : (f32) -> ()
    }) {sym_name = "main", type = (i32) -> f32} : () -> ()
  )";
  ASSERT_NO_FATAL_FAILURE(run());
  // There is no conversion to f32, and asking for one leaves nothing behind.
  EXPECT_EQ(getSteps("main"), "resize copy body copy resize @wide");
}

TEST_F(InlineTest, TellsTheDialectWhetherItCopies) {
  for (StringRef name : {"once", "twice"})
    source += llvm::formatv(R"(
      "toy.def"() ({{ ^entry(%x: i32):
        %y = "toy.work"(%x) {{kind = "{0}", unique} : (i32) -> i32
        "toy.give"(%y) : (i32) -> ()
      }) {{sym_name = "{0}", sym_visibility = "private", type = (i32) -> i32} : () -> ()
    )",
                            name);
  define("main", "public", {"@once", "@twice", "@twice"});
  ASSERT_NO_FATAL_FAILURE(run());
  EXPECT_EQ(getSteps("main"), "once @twice @twice");
}

TEST_F(InlineTest, InlinesClosures) {
  define("leaf", "private", {"a"});
  source += R"(
    "toy.def"() ({ ^entry(%f: (i32) -> i32, %x: i32):
      %y = "toy.invoke"(%f, %x) : ((i32) -> i32, i32) -> i32
      %z = "toy.invoke"(%f, %y) : ((i32) -> i32, i32) -> i32
      "toy.give"(%z) : (i32) -> ()
    }) {sym_name = "twice", type = ((i32) -> i32, i32) -> i32} : () -> ()
    "toy.def"() ({ ^entry(%captured: i32):
      %f = "toy.lambda"() ({ ^entry(%x: i32):
        %y = "toy.invoke"(%x) {target = @leaf} : (i32) -> i32
        %z = "toy.work"(%y, %captured) {kind = "b"} : (i32, i32) -> i32
        "toy.give"(%z) : (i32) -> ()
      }) : () -> ((i32) -> i32)
      %r = "toy.invoke"(%f, %captured) {target = @twice} : ((i32) -> i32, i32) -> i32
      "toy.give"(%r) : (i32) -> ()
    }) {sym_name = "main", type = (i32) -> i32} : () -> ()
  )";
  ASSERT_NO_FATAL_FAILURE(run());
  EXPECT_EQ(getSteps("main"), "a b a b");
}

TEST_F(InlineTest, CrossesTablesOnlyWithoutSymbols) {
  source = "module @library {";
  define("plain", "nested", {"a"});
  define("loop", "private", {"@loop"});
  define("relay", "nested", {"@loop"});
  source += "}";
  define("loop", "public", {"wrong"});
  define("main", "public", {"@library::@plain", "@library::@relay"});
  ASSERT_NO_FATAL_FAILURE(run());
  EXPECT_EQ(getSteps("main"), "a @library::@relay");
}

TEST_F(InlineTest, PolicyReplacesTheCostModel) {
  define("small", "private", {"a"});
  define("large", "public", {"b", "c"});
  define("recursive", "public", {"@recursive"});
  define("main", "public", {"@small", "@large", "@recursive"});
  BraidInlinePassOptions options;
  options.maxCost = 1;
  ASSERT_NO_FATAL_FAILURE(run(options, [](const InlineCandidate &candidate) {
    bool isSmall = SymbolTable::getSymbolName(candidate.callee) == "small";
    EXPECT_EQ(candidate.cost, isSmall ? 1U : 2U);
    EXPECT_EQ(candidate.isLastUse, isSmall);
    return !candidate.isRecommended;
  }));
  EXPECT_EQ(getSteps("main"), "@small b c @recursive");
}

TEST_F(InlineTest, BudgetBindsAnyPolicy) {
  define("f0", "private", {"a"});
  for (int i = 1; i <= 100; ++i) {
    std::string call = "@f" + std::to_string(i - 1);
    define("f" + std::to_string(i), i < 100 ? "private" : "public",
           {"a", call, call});
  }
  ASSERT_NO_FATAL_FAILURE(parse());
  int64_t before = countOps();
  ASSERT_NO_FATAL_FAILURE(
      run({}, [](const InlineCandidate &) { return true; }));
  EXPECT_GT(countOps(), 5 * before);
  EXPECT_LE(countOps(), 10 * before);
}

TEST_F(InlineTest, APolicyCanAddToTheCostModel) {
  define("hot", "public", {"a", "b"});
  define("other", "public", {"c", "d"});
  define("main", "public", {"@hot", "@other"});
  ASSERT_NO_FATAL_FAILURE(parse());
  module->lookupSymbol("hot")->setAttr("app.hot", UnitAttr::get(&context));
  auto policy = [](const InlineCandidate &candidate) {
    return candidate.isRecommended || candidate.callee->hasAttr("app.hot");
  };
  BraidInlinePassOptions options;
  options.maxCost = 1;
  PassManager passes(&context);
  passes.addPass(createBraidInlinePass(options, policy));
  ASSERT_TRUE(succeeded(passes.run(*module)));
  EXPECT_EQ(getSteps("main"), "a b @other");
}

TEST_F(InlineTest, PlanningChangesNothing) {
  using namespace inlining;
  define("shared", "private", {"a", "b", "e", "f"});
  define("once", "private", {"c", "d"});
  define("main", "public", {"@shared", "@once", "@shared", "@main"});
  ASSERT_NO_FATAL_FAILURE(parse());
  OperationFingerPrint before(*module);

  CallGraph graph(*module);
  InlinerInterface hooks(&context);
  Planner planner(graph, hooks,
                  {Limits::kNoThreshold, /*maxIterations=*/1, /*maxCost=*/1,
                   /*maxGrowth=*/10, /*maxDepth=*/16},
                  {});
  std::vector<Reason> reasons;
  const Function &main = graph.getFunctions().back();
  for (const CallSite &site : main.summary.calls)
    reasons.push_back(
        planner.decide(main, site, site.callee, 0).verdict.reason);
  EXPECT_EQ(reasons, std::vector({Reason::TooCostly, Reason::LastUse,
                                  Reason::TooCostly, Reason::Recursive}));
  EXPECT_TRUE(OperationFingerPrint(*module) == before);
}

/// Appends the names of the frames of `loc`, and returns the tree's height.
static unsigned flatten(Location loc, std::vector<std::string> &frames) {
  if (auto call = dyn_cast<CallSiteLoc>(loc)) {
    unsigned callee = flatten(call.getCallee(), frames);
    return 1 + std::max(callee, flatten(call.getCaller(), frames));
  }
  frames.push_back(cast<NameLoc>(loc).getName().str());
  return 0;
}

void InlineTest::expectFullLocation(unsigned length, StringRef visibility) {
  std::vector<std::string> expected = {"a"};
  for (unsigned i = 0; i < length; ++i) {
    define("f" + std::to_string(i), visibility, expected.back());
    expected.push_back("@f" + std::to_string(i));
  }
  define("main", "public", expected.back());
  ASSERT_NO_FATAL_FAILURE(run());
  ASSERT_EQ(getSteps("main"), "a");

  std::vector<std::string> frames;
  Operation &work = module->lookupSymbol("main")->getRegion(0).front().front();
  EXPECT_LE(flatten(work.getLoc(), frames), 100U);
  EXPECT_EQ(frames, expected);
  module->print(llvm::nulls(), OpPrintingFlags().enableDebugInfo());
  EXPECT_TRUE(succeeded(writeBytecodeToFile(*module, llvm::nulls())));
}

TEST_F(InlineTest, LongChainOfMovesKeepsEveryFrame) {
  expectFullLocation(20000, "private");
}

TEST_F(InlineTest, LongChainOfCopiesKeepsEveryFrame) {
  expectFullLocation(2000, "public");
}
