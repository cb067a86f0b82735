#include "Isolate.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/raw_ostream.h"

#include <csignal>
#include <cstring>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace mlir::braid;

test::Isolated test::isolate(llvm::function_ref<std::string()> job) {
  int ends[2];
  pid_t child = pipe(ends) ? -1 : fork();
  if (child < 0)
    llvm::report_fatal_error("cannot start a process");
  if (!child) {
    // A job takes a fraction of a second of processor time.
    rlimit seconds{60, 61}, noCore{0, 0};
    setrlimit(RLIMIT_CPU, &seconds);
    setrlimit(RLIMIT_CORE, &noCore);
    llvm::raw_fd_ostream(ends[1], /*shouldClose=*/true) << job();
    _exit(0);
  }

  close(ends[1]);
  llvm::SmallString<0> result;
  llvm::cantFail(llvm::sys::fs::readNativeFileToEOF(ends[0], result));
  close(ends[0]);
  int status = 0;
  waitpid(child, &status, 0);
  if (WIFSIGNALED(status))
    return {"", WTERMSIG(status) == SIGXCPU ? endless
                                            : strsignal(WTERMSIG(status))};
  if (WEXITSTATUS(status))
    return {"", "exit status " + std::to_string(WEXITSTATUS(status))};
  return {std::string(result), ""};
}
