#ifndef BRAID_TOOLS_RUN_NPYHEADER_H
#define BRAID_TOOLS_RUN_NPYHEADER_H

#include "mlir/Support/LLVM.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/Error.h"

namespace mlir::braid {

/// What a file in NumPy's format says before its data.
struct NpyHeader {
  /// Reads the header from the start of `file`, and drops it.
  static llvm::Expected<NpyHeader> consume(StringRef &file);
  void write(raw_ostream &out) const;

  /// As NumPy names it, such as `float32`.
  std::string getTypeName() const;
  /// As Python writes it, such as `(3,)`.
  std::string getShapeText() const;

  char kind = 0;
  size_t bytes = 0;
  bool isBigEndian = false;
  bool isFortranOrder = false;
  SmallVector<int64_t> shape;
};

} // namespace mlir::braid

#endif // BRAID_TOOLS_RUN_NPYHEADER_H
