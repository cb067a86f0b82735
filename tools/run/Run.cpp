#include "braid/tools/run/Run.h"

#include "braid/runtime/Errors.h"
#include "braid/tools/Driver.h"
#include "braid/tools/Upstream.h"
#include "braid/tools/run/EntryPoint.h"
#include "braid/tools/run/Globals.h"
#include "braid/tools/run/Jit.h"
#include "braid/tools/run/Statistics.h"
#include "braid/transforms/Pipeline.h"
#include "braid/transforms/Register.h"
#include "braid/transforms/bufferize/Options.h"
#include "braid/transforms/convert/Passes.h"
#include "braid/transforms/gpu/Passes.h"
#include "braid/transforms/optimize/Passes.h"
#include "braid/transforms/plan_memory/Passes.h"
#include "braid/transforms/to_llvm/Passes.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Pass/PassRegistry.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/SourceMgr.h"

#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <exception>
#include <malloc.h>

using namespace mlir;
using namespace mlir::braid;
namespace cl = llvm::cl;

namespace {

struct Options {
  cl::OptionCategory category{"Options"};
  cl::opt<std::string> file{cl::Positional, cl::Required,
                            cl::desc("<file, or - for standard input>"),
                            cl::cat(category)};
  cl::opt<std::string> entry{"entry", cl::init("main"), cl::value_desc("name"),
                             cl::desc("The function to run (default: main)"),
                             cl::cat(category)};
  cl::list<std::string> arguments{
      "arg", cl::value_desc("literal"),
      cl::desc("The next argument, such as 42, 2.5 or "
               "'dense<[1, 2]> : tensor<2xi32>'"),
      cl::cat(category)};
  cl::list<std::string> libraries{
      "shared-libs", cl::CommaSeparated, cl::value_desc("paths"),
      cl::desc("Libraries that define the program's external functions"),
      cl::cat(category)};
  cl::opt<unsigned> threads{"threads", cl::value_desc("count"),
                            cl::desc("How many threads run tasks and large ops "
                                     "(default: one for each core)"),
                            cl::cat(category)};
  cl::opt<bool> stats{
      "stats",
      cl::desc("Report times, allocations and copies on standard error"),
      cl::cat(category)};
  cl::opt<bool> remarks{"remarks",
                        cl::desc("Explain each fusion and schedule, and each "
                                 "allocation and copy left in a loop"),
                        cl::cat(category)};
  cl::opt<bool> planMemory{
      "plan-memory", cl::desc("Pack the program's buffers into one arena"),
      cl::cat(category)};
  cl::opt<bool> noOptimize{"no-optimize", cl::desc("Skip --braid-optimize"),
                           cl::cat(category)};
  cl::opt<bool> fastMath{
      "fast-math",
      cl::desc("Reorder sums and approximate functions, for speed"),
      cl::cat(category)};
  cl::opt<unsigned> level{
      "O",
      cl::Prefix,
      cl::init(3),
      cl::value_desc("level"),
      cl::desc("How hard LLVM optimizes, from -O0 to -O3 (default: -O3)"),
      cl::cat(category)};
  cl::opt<unsigned> repeat{
      "repeat", cl::init(1), cl::value_desc("count"),
      cl::desc("Run the program this often; --stats gives the least time"),
      cl::cat(category)};
  cl::opt<std::string> cuda{
      "cuda", cl::ValueOptional, cl::value_desc("chip"),
      cl::desc(
          "Compile gpu kernels to PTX (default: for sm_75), and overlap them"),
      cl::cat(category)};
  cl::opt<bool> graphs{
      "graphs",
      cl::desc("With --cuda: replay loops of gpu work as CUDA graphs"),
      cl::cat(category)};
  cl::opt<bool> noPipeline{
      "no-pipeline",
      cl::desc("Skip --braid-pipeline, for a program already on buffers"),
      cl::cat(category)};
};

} // namespace

static constexpr unsigned maxThreads = 256;

static LogicalResult report(const Twine &message) {
  llvm::errs() << "braid-run: error: " << message << '\n';
  return failure();
}

/// LLVM's own options share the parser, and some share a name with ours.
static void removeConflictingOptions() {
  for (StringRef name : {"stats", "threads"})
    if (cl::Option *option = cl::getRegisteredOptions().lookup(name))
      option->removeArgument();
}

/// A crash of the program must not look like one of the compiler, nor lose
/// what the program has printed.
static void reportCrashes() {
  // The crash may be a stack overflow.
  static char memory[1 << 16];
  stack_t stack = {memory, 0, sizeof(memory)};
  sigaltstack(&stack, nullptr);

  struct sigaction action = {};
  action.sa_flags = SA_ONSTACK | SA_RESETHAND;
  action.sa_handler = [](int signal) {
    std::fflush(stdout);
    (void)report(Twine("the program crashed: ") + strsignal(signal));
    std::raise(signal);
  };
  for (int signal : {SIGBUS, SIGFPE, SIGILL, SIGSEGV})
    sigaction(signal, &action, nullptr);

  std::set_terminate([] { runtime::exitOnException("the program"); });
  // A limit on file size is then an error, as a full disk is.
  std::signal(SIGXFSZ, SIG_IGN);
}

/// Verifies once, at the end; after each pass it would double the time taken.
static LogicalResult runPasses(ModuleOp module,
                               function_ref<void(OpPassManager &)> addPasses) {
  auto passes = PassManager::on<ModuleOp>(module.getContext());
  passes.enableVerifier(false);
  addPasses(passes);
  return failure(failed(passes.run(module)) || failed(verify(module)));
}

static void addPipeline(OpPassManager &passes, const Options &options) {
  if (options.noOptimize)
    return buildPipeline(passes, {options.remarks});
  OptimizePassOptions optimize;
  BufferizeOptions bufferize;
  optimize.fastMath = options.fastMath;
  optimize.parallel = options.threads != 1;
  optimize.remarks = bufferize.remarks = options.remarks;
  buildOptimizingPipeline(passes, optimize, bufferize);
}

/// By name, since which of upstream's passes exist depends on its build.
static void addCudaPasses(OpPassManager &passes, const Options &options) {
  registerUpstreamPasses();
  (void)parsePassPipeline(
      "gpu-launch-sink-index-computations,gpu-kernel-outlining", passes);
  GpuAsyncPassOptions threading;
  threading.lowering = GpuLowering::Braid;
  threading.remarks = options.remarks;
  threading.graphs = options.graphs;
  passes.addPass(createGpuAsyncPass(threading));
  StringRef chip = options.cuda.empty() ? "sm_75" : StringRef(options.cuda);
  (void)parsePassPipeline(("nvvm-attach-target{O=3 chip=" + chip +
                           "},"
                           "gpu.module(convert-linalg-to-loops,expand-strided-"
                           "metadata,lower-affine,convert-scf-to-cf,"
                           "convert-gpu-to-nvvm,reconcile-unrealized-casts),"
                           "gpu-module-to-binary{format=isa}")
                              .str(),
                          passes);
}

static std::unique_ptr<Jit> compile(ModuleOp module, const Options &options) {
  StringRef name = options.entry;
  name.consume_front("@");
  FailureOr<EntryPoint> entry =
      EntryPoint::find(module, name, options.arguments);
  if (failed(entry) || failed(runPasses(module, [&](OpPassManager &passes) {
        if (!options.noPipeline)
          addPipeline(passes, options);
        if (options.planMemory) {
          PlanMemoryPassOptions planning;
          planning.remarks = options.remarks;
          passes.addPass(createPlanMemoryPass(planning));
        }
        passes.addPass(createConvertFromBraidPass());
        if (options.cuda.getNumOccurrences())
          addCudaPasses(passes, options);
      })))
    return nullptr;

  FailureOr<StringRef> start = entry->addStartFunction();
  if (failed(start) || failed(checkGlobalsFit(module)) ||
      failed(runPasses(module, [&](OpPassManager &passes) {
        if (options.stats)
          addCountingPasses(passes);
        passes.addPass(createToLLVMPass({/*checkAllocations=*/true}));
      })))
    return nullptr;
  return Jit::create(module, *start, name, options.libraries, options.level);
}

static LogicalResult checkOptions(const Options &options) {

  if (options.threads.getNumOccurrences() &&
      (options.threads < 1 || options.threads > maxThreads))
    return report("--threads must be from 1 to " + Twine(maxThreads) +
                  ", not " + Twine(options.threads.getValue()));
  if (options.level > 3)
    return report("the level must be from -O0 to -O3, not -O" +
                  Twine(options.level.getValue()));
  if (options.graphs && !options.cuda.getNumOccurrences())
    return report("--graphs needs --cuda");
  if (!options.cuda.empty() &&
      !llvm::Regex("^sm_[0-9]+[a-z]?$").match(options.cuda))
    return report("--cuda takes a chip such as sm_90, not '" + options.cuda +
                  "'");
  if (options.repeat == 0)
    return report("--repeat must be at least 1");
  if (options.fastMath && (options.noOptimize || options.noPipeline))
    return report("--fast-math is an option of the optimizer, which "
                  "--no-optimize and --no-pipeline skip");
  return success();
}

static LogicalResult run(const Options &options) {
  using Clock = std::chrono::steady_clock;
  Clock::time_point begun = Clock::now();
  if (failed(checkOptions(options)))
    return failure();

  DialectRegistry registry;
  registerUpstreamDialects(registry);
  registerDialects(registry);
  std::unique_ptr<llvm::MemoryBuffer> input =
      openInput("braid-run", options.file, registry);
  if (!input)
    return failure();
  llvm::SourceMgr sources;
  sources.AddNewSourceBuffer(std::move(input), SMLoc());

  // Idle compiler threads would hold memory that is the program's to use.
  MLIRContext context(registry, MLIRContext::Threading::DISABLED);
  context.printOpOnDiagnostic(false);
  // Upstream's lowering of kernels makes its ops, but does not load it.
  if (options.cuda.getNumOccurrences())
    context.getOrLoadDialect("index");
  SourceMgrDiagnosticHandler diagnostics(sources, &context);
  ScopedDiagnosticHandler unlocated(&context, [](Diagnostic &diagnostic) {
    if (!isa<UnknownLoc>(diagnostic.getLocation()) ||
        diagnostic.getSeverity() != DiagnosticSeverity::Error)
      return failure();
    (void)report(diagnostic.str());
    return success();
  });

  OwningOpRef<ModuleOp> module = parseSourceFile<ModuleOp>(sources, &context);
  std::unique_ptr<Jit> jit = module ? compile(*module, options) : nullptr;
  if (!jit)
    return failure();

  if (options.stats)
    startCounting();
  reportCrashes();
  // By default each large buffer is mapped anew, and faults in page by page.
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 256 << 20);
  Clock::time_point compiled = Clock::now();
  FailureOr<Jit::Seconds> runTime = jit->run(options.threads, options.repeat);
  if (failed(runTime))
    return failure();
  if (std::fflush(stdout) != 0)
    return report(Twine("cannot write to standard output: ") +
                  std::strerror(errno));
  // The cause of an earlier failure is lost.
  if (std::ferror(stdout))
    return report("cannot write to standard output");
  if (options.stats)
    printStatistics(llvm::errs(), compiled - begun, *runTime);
  return success();
}

int braid::runMain(int argc, char **argv) {
  removeConflictingOptions();
  registerVersion();
  Options options;
  cl::HideUnrelatedOptions(options.category);
  cl::ParseCommandLineOptions(argc, argv,
                              "Compiles an MLIR program and runs it.\n");
  return failed(run(options)) ? EXIT_FAILURE : EXIT_SUCCESS;
}
