// Runs a program for a host that has to outlive its errors, such as Python.

#ifndef BRAID_RUNTIME_RECOVERY_H
#define BRAID_RUNTIME_RECOVERY_H

#include <cstdint>
#include <optional>
#include <string>

namespace mlir::braid::runtime {

/// Calls `entry(argument)`, which must start no task. Returns the error that
/// would have ended the process, if any. Compiled code has no cleanups, so what
/// it has allocated by then is the caller's to free.
std::optional<std::string> tryCall(void (*entry)(void *), void *argument);

/// The same for `braidRun`. After an error no more tasks run. Only one thread
/// at a time may run tasks in this way.
std::optional<std::string> tryRun(int32_t numThreads, void (*entry)(void *),
                                  void *argument);

/// Returns the first error of the current `tryRun`, or null.
const char *getStoppingError();

/// Stops the current `tryRun` with the exception being handled. Exits if there
/// is no such run.
void stopOnException(const char *thrower);

} // namespace mlir::braid::runtime

#endif // BRAID_RUNTIME_RECOVERY_H
