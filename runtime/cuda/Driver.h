// The part of the CUDA driver API that Braid calls. The driver is loaded at run
// time, so building needs no toolkit.

#ifndef BRAID_RUNTIME_CUDA_DRIVER_H
#define BRAID_RUNTIME_CUDA_DRIVER_H

#include <cstddef>
#include <cstdint>
#include <string>

namespace mlir::braid::cuda {

/// Any of the driver's objects.
using Handle = void *;

struct LaunchAttribute {
  int id;
  alignas(8) unsigned value[16];
};

struct LaunchConfig {
  unsigned grid[3], block[3], sharedBytes;
  Handle stream;
  LaunchAttribute *attributes;
  unsigned numAttributes;
};

struct UpdateResult {
  int result;
  Handle node, fromNode;
};

constexpr unsigned streamNonBlocking = 1, eventWithoutTiming = 2,
                   attachGlobal = 1;
constexpr int captureRelaxed = 2, poolReleaseThreshold = 4,
              maxDynamicSharedBytes = 8, clusterDimension = 4, jitErrorLog = 5,
              jitErrorLogBytes = 6, jitLevel = 7;

/// Each returns zero for success.
#define BRAID_CUDA_FUNCTIONS(X)                                                \
  X(cuInit, unsigned)                                                          \
  X(cuGetErrorName, int, const char **)                                        \
  X(cuDeviceGet, int *, int)                                                   \
  X(cuDevicePrimaryCtxRetain, Handle *, int)                                   \
  X(cuCtxPushCurrent_v2, Handle)                                               \
  X(cuCtxPopCurrent_v2, Handle *)                                              \
  X(cuModuleLoadDataEx, Handle *, const void *, unsigned, int *, void **)      \
  X(cuModuleUnload, Handle)                                                    \
  X(cuModuleGetFunction, Handle *, Handle, const char *)                       \
  X(cuFuncSetAttribute, Handle, int, int)                                      \
  X(cuFuncGetParamInfo, Handle, size_t, size_t *, size_t *)                    \
  X(cuLaunchKernelEx, const LaunchConfig *, Handle, void **, void **)          \
  X(cuStreamCreate, Handle *, unsigned)                                        \
  X(cuStreamDestroy_v2, Handle)                                                \
  X(cuStreamWaitEvent, Handle, Handle, unsigned)                               \
  X(cuEventCreate, Handle *, unsigned)                                         \
  X(cuEventDestroy_v2, Handle)                                                 \
  X(cuEventRecord, Handle, Handle)                                             \
  X(cuEventSynchronize, Handle)                                                \
  X(cuDeviceGetDefaultMemPool, Handle *, int)                                  \
  X(cuMemPoolSetAttribute, Handle, int, void *)                                \
  X(cuMemAllocAsync, void **, size_t, Handle)                                  \
  X(cuMemFreeAsync, void *, Handle)                                            \
  X(cuMemAllocManaged, void **, size_t, unsigned)                              \
  X(cuMemFree_v2, void *)                                                      \
  X(cuMemHostRegister_v2, void *, size_t, unsigned)                            \
  X(cuMemHostUnregister, void *)                                               \
  X(cuMemcpyAsync, void *, const void *, size_t, Handle)                       \
  X(cuMemsetD16Async, void *, uint16_t, size_t, Handle)                        \
  X(cuMemsetD32Async, void *, uint32_t, size_t, Handle)                        \
  X(cuStreamBeginCapture_v2, Handle, int)                                      \
  X(cuStreamEndCapture, Handle, Handle *)                                      \
  X(cuGraphDestroy, Handle)                                                    \
  X(cuGraphInstantiateWithFlags, Handle *, Handle, uint64_t)                   \
  X(cuGraphExecUpdate_v2, Handle, Handle, UpdateResult *)                      \
  X(cuGraphExecDestroy, Handle)                                                \
  X(cuGraphLaunch, Handle, Handle)

struct Driver {
#define BRAID_DECLARE(name, ...) int (*name)(__VA_ARGS__);
  BRAID_CUDA_FUNCTIONS(BRAID_DECLARE)
#undef BRAID_DECLARE
};

/// Loads and starts the driver on the first call, or else ends the process.
const Driver &getDriver();

/// Prints the message on standard error, and exits with status 1.
[[noreturn]] void fail(const std::string &message);
[[noreturn]] void failCall(const char *name, int status,
                           const char *detail = "");

#define BRAID_CUDA(name, ...)                                                  \
  do {                                                                         \
    if (int status = ::mlir::braid::cuda::getDriver().name(__VA_ARGS__))       \
      ::mlir::braid::cuda::failCall(#name, status);                            \
  } while (false)

/// Makes a context current, and then leaves the thread's as it was.
class ContextScope {
public:
  explicit ContextScope(Handle context)
      : isPushed(getDriver().cuCtxPushCurrent_v2(context) == 0) {}
  ContextScope(const ContextScope &) = delete;
  ContextScope &operator=(const ContextScope &) = delete;
  ~ContextScope() {
    if (Handle popped = nullptr; isPushed)
      getDriver().cuCtxPopCurrent_v2(&popped);
  }

private:
  /// Not after the driver has shut down, when modules may still be unloaded.
  bool isPushed;
};

} // namespace mlir::braid::cuda

#endif // BRAID_RUNTIME_CUDA_DRIVER_H
