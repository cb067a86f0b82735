// The functions for modules and launches.

#include "Call.h"
#include "braid/runtime/cuda/Cuda.h"

#include <algorithm>

using namespace mlir::braid::cuda;

void *mgpuModuleLoadJIT(void *assembly, int level) {
  return new Module{static_cast<char *>(assembly), level, {}};
}

void *mgpuModuleLoad(void *binary, size_t bytes) {
  return new Module{std::string(static_cast<char *>(binary), bytes), 4, {}};
}

void mgpuModuleUnload(void *handle) {
  std::unique_ptr<Module> module(static_cast<Module *>(handle));
  Call call;
  for (auto &[ordinal, loaded] : module->loaded) {
    Device &device = call.shared.devices.at(ordinal);
    ContextScope scope(device.context);
    device.graphs.clear();
    getDriver().cuModuleUnload(loaded.handle);
  }
}

static Handle loadModule(const Module &module) {
  char log[4096] = "";
  int options[] = {jitErrorLog, jitErrorLogBytes, jitLevel};
  uintptr_t values[] = {reinterpret_cast<uintptr_t>(log), sizeof(log),
                        static_cast<uintptr_t>(module.level)};
  Handle handle = nullptr;
  if (int status = getDriver().cuModuleLoadDataEx(
          &handle, module.image.c_str(), 3, options,
          reinterpret_cast<void **>(values)))
    failCall("cuModuleLoadDataEx", status, log);
  return handle;
}

/// Programs call this before each launch. A module belongs to one context, so
/// each device loads it at its first use.
void *mgpuModuleGetFunction(void *handle, const char *name) {
  Call call;
  Module &module = *static_cast<Module *>(handle);
  Module::Loaded &loaded = module.loaded[call.thread.ordinal];
  if (auto found = loaded.kernels.find(name); found != loaded.kernels.end())
    return &found->second;
  call.enter();
  if (!loaded.handle)
    loaded.handle = loadModule(module);
  Kernel &kernel = loaded.kernels[name];
  if (int status = getDriver().cuModuleGetFunction(&kernel.function,
                                                   loaded.handle, name))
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
                             void **arguments, void **extra) {
  if (gridX == 0 || gridY == 0 || gridZ == 0)
    return;
  Call call;
  Kernel &kernel = *static_cast<Kernel *>(function);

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
  const Kernel &kernel = *static_cast<Kernel *>(function);
  if (!extra && numArguments != kernel.argumentBytes.size())
    fail("a kernel of " + std::to_string(kernel.argumentBytes.size()) +
         " parameters is launched with " + std::to_string(numArguments));
  mgpuLaunchClusterKernel(function, 0, 0, 0, gridX, gridY, gridZ, blockX,
                          blockY, blockZ, sharedBytes, stream, arguments,
                          extra);
}
