#ifndef BRAID_RUNTIME_ERRORS_H
#define BRAID_RUNTIME_ERRORS_H

#include <atomic>
#include <string>

namespace mlir::braid::runtime {

/// While this is not zero, `exitWithMessage` throws a `Failure` instead.
extern std::atomic<int> numRecoverableRuns;

struct Failure {
  std::string message;
};

/// Prints `message` on standard error and ends the process with status 1.
[[noreturn]] void exitWithMessage(const char *message);

/// Says that `thrower` has thrown the exception being handled.
std::string describeException(const char *thrower);

/// Exits with that description.
[[noreturn]] void exitOnException(const char *thrower);

/// Takes back every `braidRaise(error)` so far.
void markHandled(const char *error);

/// Exits with the oldest error that was raised and not handled, if any.
void exitOnUnhandledError();

} // namespace mlir::braid::runtime

#endif // BRAID_RUNTIME_ERRORS_H
