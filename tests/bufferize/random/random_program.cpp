// Prints, runs, checks or shrinks one program of the random test.

#include "Cases.h"
#include "Check.h"
#include "Costs.h"

#include "braid/tests/bufferize/random/interpreter/Interpreter.h"
#include "mlir/Parser/Parser.h"
#include "llvm/Support/CommandLine.h"

using namespace mlir;
using namespace mlir::braid::test;
namespace cl = llvm::cl;

static cl::OptionCategory category("Options");
static cl::opt<unsigned> seed(cl::Positional, cl::desc("<seed to print>"),
                              cl::cat(category));
static cl::opt<std::string> runFile("run", cl::value_desc("file"),
                                    cl::desc("Interpret a file"),
                                    cl::cat(category));
static cl::opt<bool> late(
    "late",
    cl::desc("Run tasks as late as they may, and parallel loops backwards"),
    cl::cat(category));
static cl::opt<std::string> checkFile(
    "check", cl::value_desc("file"),
    cl::desc("Check the passes on a file, and shrink it if they fail"),
    cl::cat(category));
static cl::opt<std::string> pipeline("pipeline", cl::init("braid-pipeline"),
                                     cl::desc("The passes to check"),
                                     cl::cat(category));

static cl::opt<bool> costs(
    "costs",
    cl::desc("With a seed: compare with upstream, and shrink what costs more"),
    cl::cat(category));

static cl::opt<bool>
    optimized("optimized",
              cl::desc("With --costs: compare with and without the optimizer"),
              cl::cat(category));

static int run(ModuleOp program) {
  Outcome outcome =
      interpret(program, late ? Schedule::TasksLast : Schedule::TasksFirst);
  llvm::outs() << outcome.output;
  llvm::outs().flush();
  if (!outcome.fault.empty())
    llvm::errs() << "fault: " << outcome.fault << " at " << outcome.faultyOp
                 << "\n";
  else if (outcome.leaks)
    llvm::errs() << "leaks: " << outcome.leaks << "\n";
  return !outcome.fault.empty();
}

static int checkAndShrink(ModuleOp program) {
  Verdict verdict = check(program, pipeline);
  if (verdict.isRefusal())
    llvm::outs() << "refused: " << verdict.detail << "\n";
  if (verdict.failure.empty())
    return 0;
  llvm::outs() << shrinkFailure(program, pipeline, verdict);
  return 1;
}

int main(int argc, char **argv) {
  cl::HideUnrelatedOptions(category);
  cl::ParseCommandLineOptions(argc, argv);
  if (seed.getNumOccurrences() + !runFile.empty() + !checkFile.empty() != 1) {
    llvm::errs() << "error: give one of a seed, --run and --check\n";
    return 2;
  }
  std::unique_ptr<MLIRContext> context = createContext();
  if (costs) {
    Case test = makeCaseForUpstream(seed, *context);
    llvm::outs() << shrinkExcess(*test.program, optimized ? Rival::Unoptimized
                                                          : Rival::Upstream);
    return 0;
  }
  if (seed.getNumOccurrences()) {
    Case test = makeCase(seed, *context);
    // At the end, so that lines have the numbers that the test reports.
    llvm::outs() << test.text << "// --pipeline=" << test.pipeline << "\n";
    return 0;
  }
  auto program = parseSourceFile<ModuleOp>(
      runFile.empty() ? checkFile : runFile, context.get());
  if (!program)
    return 2;
  return runFile.empty() ? checkAndShrink(*program) : run(*program);
}
