#include "braid/tools/Upstream.h"
#include "braid/transforms/Register.h"
#include "mlir/IR/DialectRegistry.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"

int main(int argc, char **argv) {
  mlir::braid::registerUpstreamPasses();
  mlir::braid::registerPasses();

  mlir::DialectRegistry registry;
  mlir::braid::registerUpstreamDialects(registry);
  mlir::braid::registerDialects(registry);
  return mlir::asMainReturnCode(
      mlir::MlirOptMain(argc, argv, "Braid optimizer\n", registry));
}
