#include "braid/tools/Driver.h"
#include "braid/tools/Upstream.h"
#include "braid/transforms/Register.h"
#include "braid/transforms/support/OutputFile.h"
#include "mlir/IR/DialectRegistry.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"
#include "llvm/Support/InitLLVM.h"

#include <csignal>

using namespace mlir;

int main(int argc, char **argv) {
  braid::registerUpstreamPasses();
  braid::registerPasses();
  braid::registerVersion();
  DialectRegistry registry;
  braid::registerUpstreamDialects(registry);
  braid::registerDialects(registry);

  auto [inputPath, outputPath] =
      registerAndParseCLIOptions(argc, argv, "Braid optimizer\n", registry);
  MlirOptMainConfig config = MlirOptMainConfig::createFromCLOptions();
  if (config.shouldShowDialects() || config.shouldListPasses())
    return asMainReturnCode(
        MlirOptMain(argc, argv, inputPath, outputPath, registry));

  llvm::InitLLVM init(argc, argv);
  // A limit on file size is then an error, as a full disk is.
  std::signal(SIGXFSZ, SIG_IGN);
  auto input = braid::openInput("braid-opt", inputPath, registry);
  if (!input)
    return EXIT_FAILURE;
  // Standard output is not held back, so it keeps its order with diagnostics.
  std::string text;
  llvm::raw_string_ostream held(text);
  bool isFile = outputPath != "-";
  LogicalResult status =
      MlirOptMain(isFile ? static_cast<raw_ostream &>(held) : llvm::outs(),
                  std::move(input), registry, config);
  if (failed(status) && isFile)
    return EXIT_FAILURE;
  if (llvm::Error error = braid::writeOutputFile(outputPath, text)) {
    llvm::errs() << "braid-opt: error: cannot write "
                 << toString(std::move(error)) << '\n';
    return EXIT_FAILURE;
  }
  return asMainReturnCode(status);
}
