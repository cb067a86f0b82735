// Arguments and results as NumPy's files.

#ifndef BRAID_TOOLS_RUN_NPY_H
#define BRAID_TOOLS_RUN_NPY_H

#include "mlir/IR/Types.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"

#include <vector>

namespace mlir::braid {

/// The array of an `.npy` file, laid out as a compiled program expects.
class NpyArray {
public:
  /// `type` is the number, tensor or memref that the array has to fit. An error
  /// says why it does not, without the file's name.
  static llvm::Expected<NpyArray> read(StringRef path, Type type);

  ArrayRef<int64_t> getShape() const { return shape; }
  const void *getData() const { return data->getBufferStart(); }
  const void *getDescriptor() const { return descriptor.data(); }

private:
  std::unique_ptr<llvm::WritableMemoryBuffer> data;
  std::vector<int64_t> shape, descriptor;
};

} // namespace mlir::braid

/// Like `braidRunPrint`, but leaves an `.npy` file in the `std::string` at
/// `contents`.
extern "C" void braidRunKeep(uintptr_t type, const void *value,
                             uintptr_t contents);

#endif // BRAID_TOOLS_RUN_NPY_H
