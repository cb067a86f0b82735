#ifndef BRAID_TOOLS_COMPILE_LINKER_H
#define BRAID_TOOLS_COMPILE_LINKER_H

#include "mlir/Support/LLVM.h"
#include "llvm/Support/Error.h"

#include <string>

namespace mlir::braid {

/// What a shared library is linked with, apart from the C library.
struct LinkOptions {
  /// The name under which programs will load it.
  std::string name;
  /// Braid's own libraries, by file name.
  SmallVector<StringRef> runtimes;
  ArrayRef<std::string> libraries;
};

/// Links `object` with the C compiler that `$CC` names, or `cc`. Returns the
/// library's contents.
llvm::Expected<std::string> linkSharedLibrary(StringRef object,
                                              const LinkOptions &options);

} // namespace mlir::braid

#endif // BRAID_TOOLS_COMPILE_LINKER_H
