#include "braid/runtime/Recovery.h"

#include "braid/runtime/Errors.h"
#include "braid/runtime/Runtime.h"

#include <alloca.h>
#include <mutex>

namespace mlir::braid::runtime {

static std::mutex stoppingMutex;
static std::string stoppingMessage;
static std::atomic<const char *> stoppingError;

const char *getStoppingError() {
  return stoppingError.load(std::memory_order_acquire);
}

void stopOnException(const char *thrower) {
  if (!numRecoverableRuns)
    exitOnException(thrower);
  std::lock_guard lock(stoppingMutex);
  if (stoppingError)
    return;
  stoppingMessage = describeException(thrower);
  stoppingError = stoppingMessage.c_str();
}

std::optional<std::string> tryCall(void (*entry)(void *), void *argument) {
  std::optional<std::string> error;
  ++numRecoverableRuns;
  try {
    entry(argument);
  } catch (...) {
    error = describeException("the program");
  }
  --numRecoverableRuns;
  return error;
}

/// Running tasks may still use the program's stack slots after it has unwound.
/// The gap keeps those clear of the frames that wait for the tasks.
__attribute__((noinline)) static void callBelowGap(void (*entry)(void *),
                                                   void *argument) {
  auto *gap = static_cast<volatile char *>(alloca(64 << 10));
  *gap = 0;
  entry(argument);
  *gap = 0;
}

std::optional<std::string> tryRun(int32_t numThreads, void (*entry)(void *),
                                  void *argument) {
  auto guarded = [&] {
    try {
      callBelowGap(entry, argument);
    } catch (...) {
      stopOnException("the program");
    }
  };
  auto run = [&] {
    braidRun(
        numThreads,
        [](void *self) { (*static_cast<decltype(&guarded)>(self))(); },
        &guarded);
  };
  std::optional<std::string> unhandled =
      tryCall([](void *self) { (*static_cast<decltype(&run)>(self))(); }, &run);
  return stoppingError.exchange(nullptr) ? stoppingMessage : unhandled;
}

} // namespace mlir::braid::runtime
