#include "braid/transforms/to_llvm/LibraryNames.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/TargetParser/Triple.h"

using namespace mlir;

/// LLVM's list lacks some of these, such as `erfc` and `fmaf`.
static bool isMathName(StringRef name, MLIRContext *context) {
  auto isOp = [&](StringRef op) {
    return context->isOperationRegistered(("math." + op).str());
  };
  return isOp(name) || (name.consume_back("f") && isOp(name));
}

bool braid::isLibraryName(StringRef name, MLIRContext *context) {
  // Which names it knows does not depend on the target.
  static const llvm::TargetLibraryInfoImpl library{llvm::Triple()};
  llvm::LibFunc found;
  return library.getLibFunc(name, found) || isMathName(name, context);
}

LogicalResult braid::vacateLibraryNames(ModuleOp module) {
  SymbolTable symbols(module);
  for (auto function : module.getOps<FunctionOpInterface>()) {
    if (!function.isPrivate() || function.isExternal() ||
        isa<LLVM::LLVMFuncOp>(function))
      continue;
    if (isLibraryName(function.getName(), module.getContext()) &&
        failed(symbols.renameToUnique(function, {})))
      return function.emitOpError("has the name of a C library function, and "
                                  "cannot be renamed");
  }
  return success();
}
