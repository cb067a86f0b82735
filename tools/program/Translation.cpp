#include "braid/tools/program/Translation.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Target/LLVMIR/Export.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/TargetSelect.h"

#include <mutex>

namespace mlir::braid {

void initializeNativeTarget() {
  static std::once_flag once;
  std::call_once(once, [] {
    llvm::InitializeNativeTarget();
    llvm::InitializeNativeTargetAsmPrinter();
    llvm::InitializeNativeTargetAsmParser();
  });
}

std::unique_ptr<llvm::Module> translateFor(llvm::TargetMachine &machine,
                                           ModuleOp module,
                                           ArrayRef<std::string> exported,
                                           llvm::LLVMContext &context) {
  // The translation folds constants and picks alignments by this layout.
  module->setAttr(
      "llvm.data_layout",
      StringAttr::get(module.getContext(),
                      machine.createDataLayout().getStringRepresentation()));
  std::unique_ptr<llvm::Module> code = translateModuleToLLVMIR(module, context);
  if (!code)
    return nullptr;
  code->setTargetTriple(machine.getTargetTriple());
  llvm::StringSet<> kept(llvm::from_range, exported);
  for (llvm::GlobalObject &object : code->global_objects()) {
    if (object.isDeclaration() || object.hasAppendingLinkage())
      continue;
    object.setComdat(nullptr);
    object.setVisibility(llvm::GlobalValue::DefaultVisibility);
    object.setLinkage(kept.contains(object.getName())
                          ? llvm::GlobalValue::ExternalLinkage
                          : llvm::GlobalValue::InternalLinkage);
  }
  return code;
}

bool usesTasks(ModuleOp module) {
  return llvm::any_of(
      module.getOps<LLVM::LLVMFuncOp>(), [](LLVM::LLVMFuncOp function) {
        StringRef name = function.getName();
        return function.isExternal() && (name.starts_with("braidTask") ||
                                         name.starts_with("braidGroup") ||
                                         name.starts_with("mlirAsyncRuntime"));
      });
}

} // namespace mlir::braid
