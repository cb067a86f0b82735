#include "braid/tools/Driver.h"
#include "braid/tools/Upstream.h"
#include "braid/transforms/Register.h"
#include "mlir/IR/DialectRegistry.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"
#include "llvm/Support/FileOutputBuffer.h"
#include "llvm/Support/InitLLVM.h"

using namespace mlir;

/// Replaces the file in one step, so that a failure leaves it as it was.
static llvm::Error writeFile(StringRef path, StringRef contents) {
  auto file = llvm::FileOutputBuffer::create(path, contents.size());
  if (!file)
    return file.takeError();
  llvm::copy(contents, (*file)->getBufferStart());
  return (*file)->commit();
}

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
  auto input = braid::openInput("braid-opt", inputPath, registry);
  std::string text;
  llvm::raw_string_ostream held(text);
  bool isFile = outputPath != "-";
  if (!input || failed(MlirOptMain(isFile ? static_cast<raw_ostream &>(held)
                                          : llvm::outs(),
                                   std::move(input), registry, config)))
    return EXIT_FAILURE;
  if (llvm::Error error =
          isFile ? writeFile(outputPath, text) : llvm::Error::success()) {
    llvm::errs() << "braid-opt: error: cannot write '" << outputPath
                 << "': " << toString(std::move(error)) << '\n';
    return EXIT_FAILURE;
  }
  return EXIT_SUCCESS;
}
