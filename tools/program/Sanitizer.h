#ifndef BRAID_TOOLS_PROGRAM_SANITIZER_H
#define BRAID_TOOLS_PROGRAM_SANITIZER_H

namespace llvm {
class Module;
class TargetMachine;
} // namespace llvm

namespace mlir::braid {

/// Makes `code` check its loads and stores, if this process has the runtime of
/// AddressSanitizer. Call it before optimizing, which may remove a faulty
/// access. It adds a global constructor and destructor.
void sanitizeLikeHost(llvm::Module &code, llvm::TargetMachine &machine);

} // namespace mlir::braid

#endif // BRAID_TOOLS_PROGRAM_SANITIZER_H
