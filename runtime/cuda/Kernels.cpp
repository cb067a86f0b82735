// The functions for modules and launches.

#include "Call.h"
#include "braid/runtime/cuda/Cuda.h"

#include <algorithm>

using namespace mlir::braid::cuda;

void *mgpuModuleLoadJIT(void *assembly, int level) {
  Call call;
  auto module = std::make_unique<Module>();
  module->device = &call.enter();
  char log[4096] = "";
  int options[] = {jitErrorLog, jitErrorLogBytes, jitLevel};
  uintptr_t values[] = {reinterpret_cast<uintptr_t>(log), sizeof(log),
                        static_cast<uintptr_t>(level)};
  if (int status =
          getDriver().cuModuleLoadDataEx(&module->handle, assembly, 3, options,
                                         reinterpret_cast<void **>(values)))
    failCall("cuModuleLoadDataEx", status, log);
  return module.release();
}

void *mgpuModuleLoad(void *binary, size_t) {
  return mgpuModuleLoadJIT(binary, /*level=*/4);
}

void mgpuModuleUnload(void *handle) {
  std::unique_ptr<Module> module(static_cast<Module *>(handle));
  // Not a `Call`: at exit, the thread's state is gone already.
  std::lock_guard lock(getShared().mutex);
  ContextScope scope(module->device->context);
  module->device->graphs.clear();
  getDriver().cuModuleUnload(module->handle);
}

/// Programs call this before each launch.
void *mgpuModuleGetFunction(void *handle, const char *name) {
  Call call;
  Module &module = *static_cast<Module *>(handle);
  if (auto found = module.kernels.find(name); found != module.kernels.end())
    return &found->second;
  ContextScope scope(module.device->context);
  Kernel &kernel = module.kernels[name];
  if (int status = getDriver().cuModuleGetFunction(&kernel.function,
                                                   module.handle, name))
    failCall("cuModuleGetFunction", status, name);
  size_t offset = 0, bytes = 0;
  while (!getDriver().cuFuncGetParamInfo(
      kernel.function, kernel.argumentBytes.size(), &offset, &bytes))
    kernel.argumentBytes.push_back(bytes);
  return &kernel;
}

void mgpuLaunchClusterKernel(void *function, intptr_t clusterX,
                             intptr_t clusterY, intptr_t clusterZ,
                             intptr_t gridX, intptr_t gridY, intptr_t gridZ,
                             intptr_t blockX, intptr_t blockY, intptr_t blockZ,
                             int32_t sharedBytes, void *stream,
                             void **arguments, void **extra,
                             size_t numArguments) {
  if (gridX == 0 || gridY == 0 || gridZ == 0)
    return;
  Call call;
  Kernel &kernel = *static_cast<Kernel *>(function);
  if (!extra && numArguments != kernel.argumentBytes.size())
    fail("a kernel of " + std::to_string(kernel.argumentBytes.size()) +
         " parameters is launched with " + std::to_string(numArguments));
  if (sharedBytes > kernel.sharedBytes) {
    call.enter();
    BRAID_CUDA(cuFuncSetAttribute, kernel.function, maxDynamicSharedBytes,
               sharedBytes);
    kernel.sharedBytes = sharedBytes;
  }
  Command command = {Command::Launch, static_cast<uint32_t>(sharedBytes),
                     &kernel};
  uint32_t *size = command.sizes;
  for (intptr_t given : {gridX, gridY, gridZ, blockX, blockY, blockZ, clusterX,
                         clusterY, clusterZ})
    // The driver refuses the greatest size, but might take a wrapped one.
    *size++ = std::min<uintptr_t>(given, UINT32_MAX);
  call.run(stream, command, arguments, extra);
}

void mgpuLaunchKernel(void *function, intptr_t gridX, intptr_t gridY,
                      intptr_t gridZ, intptr_t blockX, intptr_t blockY,
                      intptr_t blockZ, int32_t sharedBytes, void *stream,
                      void **arguments, void **extra, size_t numArguments) {
  mgpuLaunchClusterKernel(function, 0, 0, 0, gridX, gridY, gridZ, blockX,
                          blockY, blockZ, sharedBytes, stream, arguments, extra,
                          numArguments);
}
