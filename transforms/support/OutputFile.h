#ifndef BRAID_TRANSFORMS_SUPPORT_OUTPUTFILE_H
#define BRAID_TRANSFORMS_SUPPORT_OUTPUTFILE_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace mlir::braid {

/// Writes `contents` to the file that `path` leads to, or to standard output
/// for `-`. A regular file is replaced in one step and keeps its mode, so a
/// failure leaves it as it was. Any other file is written directly. An error
/// reads "<file>: <cause>".
llvm::Error writeOutputFile(llvm::StringRef path, llvm::StringRef contents);

/// Whether writing to one path would replace the other's file, be it there yet
/// or not.
bool leadToSameFile(llvm::StringRef a, llvm::StringRef b);

} // namespace mlir::braid

#endif // BRAID_TRANSFORMS_SUPPORT_OUTPUTFILE_H
