// What stock mlir-opt looks for with --load-dialect-plugin and
// --load-pass-plugin.

#include "braid/transforms/Register.h"
#include "mlir/Tools/Plugins/DialectPlugin.h"
#include "mlir/Tools/Plugins/PassPlugin.h"

using namespace mlir;

extern "C" DialectPluginLibraryInfo mlirGetDialectPluginInfo() {
  return {
      MLIR_PLUGIN_API_VERSION, "Braid", braid::version,
      [](DialectRegistry *registry) { braid::registerDialects(*registry); }};
}

extern "C" PassPluginLibraryInfo mlirGetPassPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "Braid", braid::version,
          braid::registerPasses};
}
