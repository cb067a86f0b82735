#include "Cases.h"

#include "Isolate.h"
#include "LinalgTransforms.h"
#include "Variations.h"

#include "braid/tests/bufferize/random/generator/Generator.h"
#include "braid/tests/bufferize/random/shrinker/Shrinker.h"
#include "mlir/Parser/Parser.h"
#include "llvm/Support/Process.h"

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::braid::test;

static void transform(Case &result, std::mt19937 &random) {
  ModuleOp program = *result.program;
  Isolated run = isolate([&] {
    ScopedDiagnosticHandler quiet(program.getContext(), [](Diagnostic &) {});
    if (!transformLinalgOps(program, random))
      return result.text;
    std::string text;
    if (isWellDefined(program))
      llvm::raw_string_ostream(text) << program << "\n";
    return text;
  });
  if (run.result.empty()) {
    result.upstream = Case::Broken;
  } else if (run.result != result.text) {
    result.upstream = Case::Transformed;
    result.text = run.result;
    result.program =
        parseSourceString<ModuleOp>(result.text, program.getContext());
  }
}

/// `braid-bufferize` leaves these ops to the pipeline around it.
static bool hasTensorArithmetic(ModuleOp program) {
  auto visit = [](Operation *op) {
    return OpTrait::hasElementwiseMappableTraits(op) &&
                   isa<TensorType>(op->getOperand(0).getType())
               ? WalkResult::interrupt()
               : WalkResult::advance();
  };
  return program.walk(visit).wasInterrupted();
}

Case test::makeCase(unsigned seed, MLIRContext &context) {
  // These choices must not follow the generator's, which has the same seed.
  std::mt19937 random(~seed);
  unsigned percent = random() % 100;
  bool isStock = percent < 5;
  Case result;
  result.text =
      generateProgram(seed, isStock ? Features::BraidWhile : Features::All,
                      llvm::sys::Process::GetEnv("BRAID_FAVORED").value_or(""));
  result.program = parseSourceString<ModuleOp>(result.text, &context);
  if (!result.program)
    return result;

  if (isStock)
    result.pipeline = "one-shot-bufferize";
  else if (percent < 50 && !hasTensorArithmetic(*result.program))
    result.pipeline = "braid-lower-guards,braid-bufferize";
  else if (percent < 75)
    result.pipeline = "braid-pipeline";
  else if (percent < 90)
    result.pipeline = "convert-to-braid,braid-pipeline";
  else
    result.pipeline = "braid-inline";
  if (!isStock && random() % 3 == 0)
    transform(result, random);
  if (!isStock && percent < 90 && result.program && random() % 5 < 2)
    varyOptions(result, random);
  bool plans = llvm::sys::Process::GetEnv("BRAID_PLAN") || random() % 3 == 0;
  if (plans && !isPartial(result.pipeline) && percent < 90)
    result.pipeline += random() % 4
                           ? ",braid-plan-memory{steps=200}"
                           : ",braid-plan-memory{steps=200 arena=global}";
  bool optimizes =
      llvm::sys::Process::GetEnv("BRAID_OPTIMIZE") || random() % 3 == 0;
  if (optimizes && !isStock)
    result.pipeline.insert(
        0, percent % 2 ? "braid-optimize{parallel},"
                       : "braid-lower-guards,braid-inline,braid-optimize,");
  return result;
}

Case test::makeCaseForUpstream(unsigned seed, MLIRContext &context) {
  std::mt19937 random(~seed);
  Case result;
  result.text = generateProgram(seed, Features::Upstream);
  result.program = parseSourceString<ModuleOp>(result.text, &context);
  if (result.program && seed % 2)
    transform(result, random);
  return result;
}

llvm::iota_range<unsigned> test::getSeeds(unsigned usualCount) {
  unsigned first = 0;
  unsigned count = usualCount / (LLVM_ADDRESS_SANITIZER_BUILD ? 5 : 1);
  const char *seeds = std::getenv("BRAID_SEEDS");
  if (seeds && std::sscanf(seeds, "%u:%u", &first, &count) != 2)
    llvm::reportFatalUsageError("BRAID_SEEDS must be first:count");
  return llvm::seq(first, first + count);
}
