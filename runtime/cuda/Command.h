#ifndef BRAID_RUNTIME_CUDA_COMMAND_H
#define BRAID_RUNTIME_CUDA_COMMAND_H

#include "braid/runtime/cuda/Driver.h"

#include <vector>

namespace mlir::braid::cuda {

struct Kernel {
  Handle function = nullptr;
  std::vector<size_t> argumentBytes;
  /// The most dynamic shared memory that the driver has been told to allow.
  int32_t sharedBytes = 0;
};

/// Work that a graph can hold. It has no padding, so it compares as bytes.
struct Command {
  enum Kind : uint32_t { Launch, Copy, Fill16, Fill32 };

  void issue(Handle stream, void **arguments, void **extra = nullptr) const;

  Kind kind = Launch;
  /// What a fill writes, or a launch's bytes of dynamic shared memory.
  uint32_t value = 0;
  const Kernel *kernel = nullptr;
  void *to = nullptr;
  const void *from = nullptr;
  size_t count = 0;
  /// Of the grid, of a block, and of a cluster or else zeros.
  uint32_t sizes[10] = {};
};

} // namespace mlir::braid::cuda

#endif // BRAID_RUNTIME_CUDA_COMMAND_H
