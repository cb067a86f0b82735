#include "braid/tools/run/Run.h"

#include "braid/runtime/Errors.h"
#include "braid/runtime/Runtime.h"
#include "braid/tools/program/CommandLine.h"
#include "braid/tools/program/Jit.h"
#include "braid/tools/run/EntryPoint.h"
#include "braid/tools/run/Statistics.h"
#include "braid/transforms/support/OutputFile.h"

#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <exception>
#include <malloc.h>

using namespace mlir;
using namespace mlir::braid;
using Clock = std::chrono::steady_clock;

namespace {

struct Options : CommandLine {
  Options() : CommandLine("braid-run") {}

  cl::opt<std::string> entry{"entry", cl::init("main"), cl::value_desc("name"),
                             cl::desc("The function to run (default: main)"),
                             cl::cat(category)};
  cl::list<std::string> arguments{
      "arg", cl::value_desc("literal"),
      cl::desc("The next argument, such as 42, 2.5, @in.npy or "
               "'dense<[1, 2]> : tensor<2xi32>'"),
      cl::cat(category)};
  cl::list<std::string> results{
      "result", cl::value_desc("@file"),
      cl::desc("Where the next result goes: @out.npy, or - to print it"),
      cl::cat(category)};
  cl::opt<bool> stats{
      "stats",
      cl::desc("Report times, allocations and copies on standard error"),
      cl::cat(category)};
  cl::opt<unsigned> repeat{
      "repeat", cl::init(1), cl::value_desc("count"),
      cl::desc("Run the program this often; --stats gives the least time"),
      cl::cat(category)};
};

} // namespace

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
    llvm::errs() << "braid-run: error: the program crashed: "
                 << strsignal(signal) << '\n';
    std::raise(signal);
  };
  for (int signal : {SIGBUS, SIGFPE, SIGILL, SIGSEGV})
    sigaction(signal, &action, nullptr);

  std::set_terminate([] { runtime::exitOnException("the program"); });
}

/// Returns the least time that a run of `start` and its tasks took.
static Clock::duration timeRuns(void (*start)(), const Options &options) {
  // The clock starts after oneTBB has.
  Clock::time_point begun;
  // An exception must not unwind through oneTBB while tasks are running.
  auto timed = [&]() noexcept {
    begun = Clock::now();
    start();
  };
  Clock::duration taken = Clock::duration::max();
  for (unsigned run = 0; run < options.repeat; ++run) {
    braidRun(
        options.threads,
        [](void *self) { (*static_cast<decltype(&timed)>(self))(); }, &timed);
    taken = std::min(taken, Clock::now() - begun);
  }
  return taken;
}

static LogicalResult run(ModuleOp module, LoweringOptions lowering,
                         const Options &options, Clock::time_point begun) {
  if (options.repeat == 0)
    return options.report("--repeat must be at least 1");
  for (StringRef result : options.results)
    if (result.consume_front("@") && leadToSameFile(result, options.file))
      return options.report("writing '" + result + "' would replace the input");
  lowering.parallel = options.threads != 1;
  FailureOr<EntryPoint> entry = EntryPoint::find(
      module, options.entry, options.arguments, options.results);
  if (failed(entry) || failed(lowerToBuffers(module, lowering)) ||
      failed(lowerToUpstream(module, lowering)))
    return failure();
  FailureOr<StringRef> start = entry->addStartFunction();
  if (failed(start) || failed(lowerToLLVM(module, [&](OpPassManager &passes) {
        if (options.stats)
          addCountingPasses(passes);
      })))
    return failure();

  Jit::Options compiling;
  compiling.entry = entry->getName();
  compiling.exported = {start->str(), compiling.entry};
  llvm::append_range(compiling.libraryPaths, options.libraries);
  compiling.level = options.level;
  std::unique_ptr<Jit> jit = Jit::create(module, compiling);
  if (!jit)
    return failure();

  if (options.stats)
    startCounting();
  reportCrashes();
  // By default each large buffer is mapped anew, and faults in page by page.
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 256 << 20);
  Clock::time_point compiled = Clock::now();
  if (llvm::Error error = jit->runConstructors())
    return options.report(toString(std::move(error)));
  Clock::duration runTime =
      timeRuns(reinterpret_cast<void (*)()>(jit->lookup(*start)), options);
  if (llvm::Error error = jit->runDestructors())
    return options.report(toString(std::move(error)));
  if (std::fflush(stdout) != 0)
    return options.report(Twine("cannot write to standard output: ") +
                          std::strerror(errno));
  // The cause of an earlier failure is lost.
  if (std::ferror(stdout))
    return options.report("cannot write to standard output");
  if (llvm::Error error = entry->saveResults())
    return options.report("cannot write " + toString(std::move(error)));
  if (options.stats)
    printStatistics(llvm::errs(), compiled - begun, runTime);
  return success();
}

/// LLVM would take the second word of `--arg @in.npy` for a file of more flags.
static std::vector<std::string> joinFileValues(ArrayRef<char *> words) {
  std::vector<std::string> joined;
  for (StringRef word : words) {
    if (word.starts_with("@") && !joined.empty() &&
        llvm::is_contained({"--arg", "-arg", "--result", "-result"},
                           StringRef(joined.back())))
      joined.back() += ("=" + word).str();
    else
      joined.push_back(word.str());
  }
  return joined;
}

int braid::runMain(int argc, char **argv) {
  removeConflictingOptions();
  Options options;
  std::vector<std::string> words = joinFileValues(ArrayRef(argv, argc));
  auto pointers =
      llvm::map_to_vector(words, [](std::string &word) { return word.data(); });
  options.parse(static_cast<int>(pointers.size()), pointers.data(),
                "Compiles an MLIR program and runs it.\n");
  Clock::time_point begun = Clock::now();
  return failed(
      options.withProgram([&](ModuleOp module, LoweringOptions lowering) {
        return run(module, std::move(lowering), options, begun);
      }));
}
