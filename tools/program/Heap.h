#ifndef BRAID_TOOLS_PROGRAM_HEAP_H
#define BRAID_TOOLS_PROGRAM_HEAP_H

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringMap.h"

namespace mlir::braid {

/// Records the buffers that a program holds during one call, so that they can
/// be freed if the call fails.
class HeapRecord {
public:
  /// With `allThreads`, only one record at a time may exist.
  explicit HeapRecord(bool allThreads);
  ~HeapRecord();
  HeapRecord(const HeapRecord &) = delete;
  HeapRecord &operator=(const HeapRecord &) = delete;

  /// The functions that such a program has to call in place of the C library's.
  static llvm::StringMap<void *> getSymbols(bool allThreads);

  void freeAll();

private:
  template <bool AllThreads>
  struct Allocator;

  bool allThreads;
  HeapRecord *outer;
  llvm::SmallDenseSet<void *, 16> buffers;
};

} // namespace mlir::braid

#endif // BRAID_TOOLS_PROGRAM_HEAP_H
