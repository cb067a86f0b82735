// Succeeds if the installed runtime starts with the threads that it is given.

#include "braid/runtime/Runtime.h"

int main() {
  int64_t threads = 0;
  auto count = [](void *result) {
    *static_cast<int64_t *>(result) = braidNumThreads();
  };
  braidRun(2, count, &threads);
  return threads == 2 ? 0 : 1;
}
