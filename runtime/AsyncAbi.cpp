// The functions that upstream's `--convert-async-to-llvm` calls, so that this
// library can take the place of libmlir_async_runtime.

#include "braid/runtime/Runtime.h"
#include "braid/runtime/Scheduler.h"
#include "braid/runtime/Task.h"

#include <iostream>
#include <thread>

using namespace mlir::braid::runtime;

using Resume = void (*)(void *);

static const char *const unnamedError = "error: a task has failed";

static void *createWithPayload(int64_t bytes) {
  return braidTaskCreate(/*body=*/nullptr, sizeof(void *) + bytes,
                         /*numDependencies=*/0, /*numInputs=*/0,
                         /*numNested=*/0, /*numReferences=*/1);
}

extern "C" {

void mlirAsyncRuntimeAddRef(void *handle, int64_t count) {
  Future::of(handle).retain(count);
}
void mlirAsyncRuntimeDropRef(void *handle, int64_t count) {
  Future::of(handle).release(count);
}

void *mlirAsyncRuntimeCreateToken() { return createWithPayload(0); }
void *mlirAsyncRuntimeCreateValue(int64_t bytes) {
  return createWithPayload(bytes);
}
void *mlirAsyncRuntimeGetValueStorage(void *value) {
  return static_cast<void **>(value) + 1;
}

void *mlirAsyncRuntimeCreateGroup(int64_t size) {
  return braidGroupCreate(size);
}
int64_t mlirAsyncRuntimeAddTokenToGroup(void *token, void *group) {
  return braidGroupAdd(group, token);
}

void mlirAsyncRuntimeEmplaceToken(void *token) {
  braidComplete(token, nullptr);
}
void mlirAsyncRuntimeEmplaceValue(void *value) {
  braidComplete(value, nullptr);
}
void mlirAsyncRuntimeSetTokenError(void *token) {
  braidComplete(token, unnamedError);
}
void mlirAsyncRuntimeSetValueError(void *value) {
  braidComplete(value, unnamedError);
}

bool mlirAsyncRuntimeIsTokenError(void *token) { return braidIsError(token); }
bool mlirAsyncRuntimeIsValueError(void *value) { return braidIsError(value); }
bool mlirAsyncRuntimeIsGroupError(void *group) { return braidIsError(group); }

void mlirAsyncRuntimeAwaitToken(void *token) { braidAwait(token); }
void mlirAsyncRuntimeAwaitValue(void *value) { braidAwait(value); }
void mlirAsyncRuntimeAwaitAllInGroup(void *group) { braidAwait(group); }

void mlirAsyncRuntimeExecute(void *state, Resume resume) {
  callAfter(/*handle=*/nullptr, resume, state);
}
void mlirAsyncRuntimeAwaitTokenAndExecute(void *token, void *state,
                                          Resume resume) {
  callAfter(token, resume, state);
}
void mlirAsyncRuntimeAwaitValueAndExecute(void *value, void *state,
                                          Resume resume) {
  callAfter(value, resume, state);
}
void mlirAsyncRuntimeAwaitAllInGroupAndExecute(void *group, void *state,
                                               Resume resume) {
  callAfter(group, resume, state);
}

// The missing letter is upstream's.
int64_t mlirAsyncRuntimGetNumWorkerThreads() { return braidNumThreads(); }

void mlirAsyncRuntimePrintCurrentThreadId() {
  std::cout << "Current thread id: " << std::this_thread::get_id() << '\n';
}

// MLIR's execution engine calls the second before it unloads the program's
// code, but only in a library that has both.
// NOLINTBEGIN(readability-identifier-naming)
void __mlir_execution_engine_init(void *) {}
void __mlir_execution_engine_destroy() { drain(); }
// NOLINTEND(readability-identifier-naming)

} // extern "C"
