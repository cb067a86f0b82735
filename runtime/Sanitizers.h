// The prebuilt oneTBB is not instrumented. These functions tell ThreadSanitizer
// what it does, and are empty in any other build.

#ifndef BRAID_RUNTIME_SANITIZERS_H
#define BRAID_RUNTIME_SANITIZERS_H

#if defined(__has_feature)
#define BRAID_HAS_FEATURE(name) __has_feature(name)
#else
#define BRAID_HAS_FEATURE(name) 0
#endif

#if BRAID_HAS_FEATURE(thread_sanitizer)
#include <sanitizer/tsan_interface.h>
#define BRAID_UNINSTRUMENTED __attribute__((disable_sanitizer_instrumentation))
#endif

namespace mlir::braid::runtime::tsan {

#if BRAID_HAS_FEATURE(thread_sanitizer)

BRAID_UNINSTRUMENTED inline void release(void *key) { __tsan_release(key); }
BRAID_UNINSTRUMENTED inline void acquire(void *key) { __tsan_acquire(key); }

extern "C" void __tsan_ignore_thread_begin();
extern "C" void __tsan_ignore_thread_end();
BRAID_UNINSTRUMENTED inline void beginIgnoring() {
  __tsan_ignore_thread_begin();
}
BRAID_UNINSTRUMENTED inline void endIgnoring() { __tsan_ignore_thread_end(); }

struct Fibers {
  /// Current whenever the thread is inside oneTBB.
  void *home = nullptr;
  void *spare = nullptr;
};

/// Not inlined, as the caller may have changed threads since it last asked.
BRAID_UNINSTRUMENTED __attribute__((noinline)) inline Fibers &getFibers() {
  static thread_local Fibers fibers;
  if (!fibers.home)
    fibers.home = __tsan_get_current_fiber();
  return fibers;
}

BRAID_UNINSTRUMENTED inline void *getFiber() {
  return __tsan_get_current_fiber();
}
BRAID_UNINSTRUMENTED inline void leave() {
  __tsan_switch_to_fiber(getFibers().home, 0);
}
BRAID_UNINSTRUMENTED inline void enter(void *fiber) {
  getFibers();
  __tsan_switch_to_fiber(fiber, 0);
}

/// Each task runs as a fiber, whose call stack can follow it between threads.
BRAID_UNINSTRUMENTED inline void beginTask() {
  void *spare = getFibers().spare;
  getFibers().spare = nullptr;
  enter(spare ? spare : __tsan_create_fiber(0));
}
BRAID_UNINSTRUMENTED inline void endTask() {
  void *fiber = getFiber();
  leave();
  if (getFibers().spare)
    __tsan_destroy_fiber(fiber);
  else
    getFibers().spare = fiber;
}

#else

inline void release(void *) {}
inline void acquire(void *) {}
inline void beginIgnoring() {}
inline void endIgnoring() {}
inline void *getFiber() { return nullptr; }
inline void leave() {}
inline void enter(void *) {}
inline void beginTask() {}
inline void endTask() {}

#endif

} // namespace mlir::braid::runtime::tsan

#endif // BRAID_RUNTIME_SANITIZERS_H
