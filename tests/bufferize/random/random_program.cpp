#include "braid/tests/bufferize/random/interpreter/Interpreter.h"
#include "braid/tools/Upstream.h"
#include "braid/transforms/Register.h"
#include "mlir/Parser/Parser.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/InitLLVM.h"

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::braid::test;
namespace cl = llvm::cl;

static cl::opt<std::string> runFile("run", cl::value_desc("file"),
                                    cl::desc("Interpret a file"));
static cl::opt<bool> late(
    "late",
    cl::desc("Run tasks as late as they may, and parallel loops backwards"));

int main(int argc, char **argv) {
  llvm::InitLLVM init(argc, argv);
  cl::ParseCommandLineOptions(argc, argv);
  DialectRegistry registry;
  registerUpstreamDialects(registry);
  registerDialects(registry);
  MLIRContext context(registry, MLIRContext::Threading::DISABLED);
  auto module = parseSourceFile<ModuleOp>(runFile, &context);
  if (!module)
    return 1;
  Outcome outcome =
      interpret(*module, late ? Schedule::TasksLast : Schedule::TasksFirst);
  llvm::outs() << outcome.output;
  llvm::outs().flush();
  if (!outcome.fault.empty())
    llvm::errs() << "fault: " << outcome.fault << " at " << outcome.faultyOp
                 << "\n";
  else if (outcome.leaks)
    llvm::errs() << "leaks: " << outcome.leaks << "\n";
  return !outcome.fault.empty();
}
