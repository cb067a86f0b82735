#include "Tally.h"
#include "braid/transforms/bufferize/Passes.h"
#include "braid/transforms/inline/Passes.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Tensor/Transforms/BufferizableOpInterfaceImpl.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"
#include "mlir/Transforms/Passes.h"

using namespace mlir;

int main(int argc, char **argv) {
  DialectRegistry registry;
  registry.insert<arith::ArithDialect, func::FuncDialect, scf::SCFDialect,
                  tally::TallyDialect, tensor::TensorDialect>();
  tensor::registerBufferizableOpInterfaceExternalModels(registry);
  registerCanonicalizerPass();

  braid::registerInlinerExtensions(registry);
  braid::registerInlinePasses();
  braid::registerBufferizePasses();
  return failed(MlirOptMain(argc, argv, "Tally optimizer\n", registry));
}
