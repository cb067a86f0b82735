#include "braid/tools/program/Heap.h"

#include <cstdlib>
#include <mutex>
#include <utility>

namespace mlir::braid {

static thread_local HeapRecord *threadRecord;
static HeapRecord *sharedRecord;
static std::mutex sharedRecordMutex;

static HeapRecord *&getRecord(bool allThreads) {
  return allThreads ? sharedRecord : threadRecord;
}

template <bool AllThreads>
struct HeapRecord::Allocator {
  static void *note(void *buffer, bool isHeld) {
    std::unique_lock lock(sharedRecordMutex, std::defer_lock);
    if (AllThreads)
      lock.lock();
    if (HeapRecord *record = getRecord(AllThreads); record && isHeld)
      record->buffers.insert(buffer);
    else if (record)
      record->buffers.erase(buffer);
    return buffer;
  }

  static void *allocate(size_t bytes) { return note(std::malloc(bytes), true); }
  static void *allocateZeros(size_t count, size_t bytes) {
    return note(std::calloc(count, bytes), true);
  }
  static void release(void *buffer) { std::free(note(buffer, false)); }

  static llvm::StringMap<void *> getSymbols() {
    return {{"malloc", reinterpret_cast<void *>(allocate)},
            {"calloc", reinterpret_cast<void *>(allocateZeros)},
            {"free", reinterpret_cast<void *>(release)}};
  }
};

HeapRecord::HeapRecord(bool allThreads)
    : allThreads(allThreads),
      outer(std::exchange(getRecord(allThreads), this)) {}

HeapRecord::~HeapRecord() { getRecord(allThreads) = outer; }

llvm::StringMap<void *> HeapRecord::getSymbols(bool allThreads) {
  return allThreads ? Allocator<true>::getSymbols()
                    : Allocator<false>::getSymbols();
}

void HeapRecord::freeAll() {
  for (void *buffer : buffers)
    std::free(buffer);
  buffers.clear();
}

} // namespace mlir::braid
