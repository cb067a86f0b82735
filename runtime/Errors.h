#ifndef BRAID_RUNTIME_ERRORS_H
#define BRAID_RUNTIME_ERRORS_H

namespace mlir::braid::runtime {

/// Prints `message` on standard error and ends the process with status 1.
[[noreturn]] void exitWithMessage(const char *message);

/// Exits with a message that `thrower` has thrown the exception being handled.
[[noreturn]] void exitOnException(const char *thrower);

/// Takes back every `braidRaise(error)` so far.
void markHandled(const char *error);

/// Exits with the oldest error that was raised and not handled, if any.
void exitOnUnhandledError();

} // namespace mlir::braid::runtime

#endif // BRAID_RUNTIME_ERRORS_H
