#include "Tally.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"

int main(int argc, char **argv) {
  mlir::DialectRegistry registry;
  registry.insert<mlir::func::FuncDialect, tally::TallyDialect>();
  return failed(mlir::MlirOptMain(argc, argv, "Tally parser\n", registry));
}
