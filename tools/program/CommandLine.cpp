#include "braid/tools/program/CommandLine.h"

#include "braid/tools/Driver.h"
#include "braid/tools/Upstream.h"
#include "braid/transforms/Register.h"
#include "mlir/Parser/Parser.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/SourceMgr.h"

#include <csignal>

namespace mlir::braid {

void removeConflictingOptions() {
  for (StringRef name : {"stats", "threads"})
    if (cl::Option *option = cl::getRegisteredOptions().lookup(name))
      option->removeArgument();
}

void CommandLine::parse(int argc, char **argv, StringRef overview) {
  registerVersion();
  cl::HideUnrelatedOptions(category);
  cl::ParseCommandLineOptions(argc, argv, overview);
  // A limit on file size is then an error, as a full disk is.
  std::signal(SIGXFSZ, SIG_IGN);
}

LogicalResult CommandLine::report(const Twine &message) const {
  llvm::errs() << tool << ": error: " << message << '\n';
  return failure();
}

LogicalResult CommandLine::check() const {
  if (threads.getNumOccurrences() && (threads < 1 || threads > kMaxThreads))
    return report("--threads must be from 1 to " + Twine(kMaxThreads) +
                  ", not " + Twine(threads.getValue()));
  if (level > 3)
    return report("the level must be from -O0 to -O3, not -O" +
                  Twine(level.getValue()));
  if (graphs && !cuda.getNumOccurrences())
    return report("--graphs needs --cuda");
  if (!cuda.empty() && !llvm::Regex("^sm_[0-9]+[a-z]?$").match(cuda))
    return report("--cuda takes a chip such as sm_90, not '" + cuda + "'");
  if (fastMath && (noOptimize || noPipeline))
    return report("--fast-math is an option of the optimizer, which "
                  "--no-optimize and --no-pipeline skip");
  return success();
}

LogicalResult CommandLine::withProgram(
    function_ref<LogicalResult(ModuleOp, LoweringOptions)> use) const {
  if (failed(check()))
    return failure();
  LoweringOptions options;
  options.pipeline = !noPipeline;
  options.optimize = !noOptimize;
  options.fastMath = fastMath;
  options.graphs = graphs;
  options.remarks = remarks;
  if (planMemory)
    options.arena = "alloc";
  if (cuda.getNumOccurrences())
    options.cuda = cuda.empty() ? "sm_75" : cuda.getValue();

  DialectRegistry registry;
  registerUpstreamDialects(registry);
  registerDialects(registry);
  std::unique_ptr<llvm::MemoryBuffer> input = openInput(tool, file, registry);
  if (!input)
    return failure();
  llvm::SourceMgr sources;
  sources.AddNewSourceBuffer(std::move(input), SMLoc());

  // Idle compiler threads would hold memory that is the program's to use.
  MLIRContext context(registry, MLIRContext::Threading::DISABLED);
  context.printOpOnDiagnostic(false);
  SourceMgrDiagnosticHandler diagnostics(sources, &context);
  ScopedDiagnosticHandler unlocated(&context, [&](Diagnostic &diagnostic) {
    if (!isa<UnknownLoc>(diagnostic.getLocation()) ||
        diagnostic.getSeverity() != DiagnosticSeverity::Error)
      return failure();
    (void)report(diagnostic.str());
    return success();
  });

  OwningOpRef<ModuleOp> module = parseSourceFile<ModuleOp>(sources, &context);
  return module ? use(*module, options) : failure();
}

} // namespace mlir::braid
