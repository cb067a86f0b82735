#include "braid/runtime/Errors.h"

#include "braid/runtime/Runtime.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <mutex>
#include <sstream>
#include <utility>
#include <vector>

using namespace mlir::braid;

static std::mutex unhandledMutex;

// One entry for each assertion of the program at most, so a scan is cheap.
static std::vector<const char *> unhandled;

std::atomic<int> runtime::numRecoverableRuns;

void runtime::exitWithMessage(const char *message) {
  if (numRecoverableRuns)
    throw Failure{message};
  // Never unlocked: of several threads that fail at once, one reports.
  static std::mutex exiting;
  exiting.lock();
  std::fflush(nullptr);
  std::fprintf(stderr, "%s\n", message);
  // Static destructors would pull code and data from under running tasks.
  std::_Exit(EXIT_FAILURE);
}

std::string runtime::describeException(const char *thrower) {
  std::string message = std::string("error: ") + thrower;
  try {
    if (std::exception_ptr thrown = std::current_exception())
      std::rethrow_exception(thrown);
    message += " was terminated";
  } catch (const Failure &failure) {
    return failure.message;
  } catch (const std::exception &exception) {
    message += std::string(" threw a C++ exception: ") + exception.what();
  } catch (...) {
    message += " threw a C++ exception that is not a std::exception";
  }
  return message;
}

void runtime::exitOnException(const char *thrower) {
  exitWithMessage(describeException(thrower).c_str());
}

void runtime::markHandled(const char *error) {
  std::lock_guard lock(unhandledMutex);
  unhandled.erase(std::remove(unhandled.begin(), unhandled.end(), error),
                  unhandled.end());
}

void runtime::exitOnUnhandledError() {
  std::lock_guard lock(unhandledMutex);
  if (!unhandled.empty())
    exitWithMessage(std::exchange(unhandled, {}).front());
}

void braidExitOnError(const char *error) {
  if (error)
    runtime::exitWithMessage(error);
}

void braidFailAllocation(double elements, int64_t leastSize, const char *file,
                         int32_t line) {
  std::ostringstream message;
  message.precision(15);
  if (*file)
    message << file << ':' << line << ": ";
  if (leastSize < 0)
    message << "error: cannot allocate a buffer with a size of " << leastSize;
  else
    message << "error: no memory for a buffer of " << elements << " elements";
  runtime::exitWithMessage(message.str().c_str());
}

void braidRaise(const char *error) {
  std::lock_guard lock(unhandledMutex);
  if (std::find(unhandled.begin(), unhandled.end(), error) == unhandled.end())
    unhandled.push_back(error);
}
