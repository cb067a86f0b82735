#ifndef BRAID_TOOLS_COMPILE_TARGET_H
#define BRAID_TOOLS_COMPILE_TARGET_H

#include "mlir/Support/LLVM.h"
#include "llvm/IR/Module.h"
#include "llvm/Target/TargetMachine.h"

namespace mlir::braid {

/// Returns a machine of the host's architecture. `cpu` is one of LLVM's names,
/// or `native`.
llvm::Expected<std::unique_ptr<llvm::TargetMachine>>
createMachine(StringRef cpu, unsigned level);

unsigned getVectorBits(const llvm::TargetMachine &machine);

/// Records the CPU in each function, for tools that take the LLVM IR further.
void annotateFunctions(llvm::Module &code, const llvm::TargetMachine &machine);

llvm::Expected<std::string> emitObject(llvm::Module &code,
                                       llvm::TargetMachine &machine);

} // namespace mlir::braid

#endif // BRAID_TOOLS_COMPILE_TARGET_H
