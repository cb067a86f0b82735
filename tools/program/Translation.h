#ifndef BRAID_TOOLS_PROGRAM_TRANSLATION_H
#define BRAID_TOOLS_PROGRAM_TRANSLATION_H

#include "mlir/IR/BuiltinOps.h"
#include "llvm/IR/Module.h"
#include "llvm/Target/TargetMachine.h"

namespace mlir::braid {

/// Sets up LLVM for the host's architecture. Any thread may call it.
void initializeNativeTarget();

/// Translates `module`, which is in the LLVM dialect, for `machine`. Only the
/// symbols in `exported` stay visible, which lets LLVM inline and drop the
/// rest.
std::unique_ptr<llvm::Module> translateFor(llvm::TargetMachine &machine,
                                           ModuleOp module,
                                           ArrayRef<std::string> exported,
                                           llvm::LLVMContext &context);

/// Whether `module`, in the LLVM dialect, calls the runtime to start or await
/// tasks.
bool usesTasks(ModuleOp module);

} // namespace mlir::braid

#endif // BRAID_TOOLS_PROGRAM_TRANSLATION_H
