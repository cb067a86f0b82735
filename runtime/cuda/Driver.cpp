#include "braid/runtime/cuda/Driver.h"

#include <cstdio>
#include <cstdlib>
#include <dlfcn.h>

using namespace mlir::braid;
using namespace mlir::braid::cuda;

void cuda::fail(const std::string &message) {
  std::fflush(stdout);
  std::fprintf(stderr, "error: %s\n", message.c_str());
  // The handlers of `exit` would wait for the lock that the caller holds.
  std::_Exit(EXIT_FAILURE);
}

static std::string getErrorName(const Driver &driver, int status) {
  const char *name = nullptr;
  driver.cuGetErrorName(status, &name);
  return name ? name : "error " + std::to_string(status);
}

void cuda::failCall(const char *name, int status, const char *detail) {
  fail(name + (" failed with " + getErrorName(getDriver(), status)) +
       (*detail ? ": " : "") + detail);
}

static Driver load() {
  const char *path = std::getenv("BRAID_CUDA_DRIVER");
  void *library = dlopen(path ? path : "libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
  if (!library)
    fail(std::string("the program needs a GPU, but NVIDIA's driver cannot be "
                     "loaded: ") +
         dlerror());
  auto find = [&](const char *name) {
    void *function = dlsym(library, name);
    if (!function)
      fail(std::string("NVIDIA's driver lacks ") + name +
           "; Braid needs that of CUDA 12.4 or later");
    return function;
  };
  Driver driver;
#define BRAID_FIND(name, ...)                                                  \
  driver.name = reinterpret_cast<decltype(driver.name)>(find(#name));
  BRAID_CUDA_FUNCTIONS(BRAID_FIND)
#undef BRAID_FIND
  if (int status = driver.cuInit(0))
    fail("the program needs a GPU, but NVIDIA's driver cannot start: " +
         getErrorName(driver, status));
  return driver;
}

const Driver &cuda::getDriver() {
  static const Driver driver = load();
  return driver;
}
