#include "braid/tools/Driver.h"
#include "braid/tools/Upstream.h"
#include "braid/transforms/Register.h"
#include "mlir/IR/DialectRegistry.h"
#include "mlir/Tools/mlir-lsp-server/MlirLspServerMain.h"

int main(int argc, char **argv) {
  mlir::braid::registerVersion();
  mlir::DialectRegistry registry;
  mlir::braid::registerUpstreamDialects(registry);
  mlir::braid::registerDialects(registry);
  return failed(mlir::MlirLspServerMain(argc, argv, registry));
}
