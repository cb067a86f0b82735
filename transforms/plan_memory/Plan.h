#ifndef BRAID_TRANSFORMS_PLAN_MEMORY_PLAN_H
#define BRAID_TRANSFORMS_PLAN_MEMORY_PLAN_H

#include "Flow.h"
#include "Sizes.h"

#include <deque>

namespace mlir::braid::plan_memory {

/// Where a function that no caller lends to gets its memory.
enum class Arena { Alloc, Argument, Global };

/// Bytes at a fixed offset in their parent.
struct Piece {
  enum Kind {
    /// The buffer of `op`, a `memref.alloc`.
    Buffer,
    /// What `op`, a call, lends as its callee's storage number `index`.
    Loan,
    /// Holds pieces of which only one exists, from the regions of `op`.
    Overlay,
    /// Holds the pieces that live and die within `op`, a task.
    Frame,
    /// Holds pieces of the function `op`, and has no parent.
    Storage
  };
  Kind kind;
  Operation *op;
  Attribute space;
  Extent extent = {};
  Span span = {};
  unsigned index = 0;
  /// The results of the function that may lie in it.
  llvm::SmallBitVector results = {};
  /// The carried values that may hold it from earlier iterations. It has a
  /// place for each of these too, `getStride()` apart.
  SmallVector<Value, 0> holders = {};

  Piece *parent = nullptr;
  uint64_t offset = 0;
  SmallVector<Piece *, 0> children = {};
  /// The most bytes of its children that are alive at once, and when.
  uint64_t peakBytes = 0;
  int64_t peakTime = 0;

  uint64_t getStride() const {
    return llvm::alignTo(extent.bytes, extent.alignment);
  }
  uint64_t getTotalBytes() const {
    return holders.size() * getStride() + extent.bytes;
  }
};

struct FunctionPlan {
  FunctionPlan(FunctionOpInterface function, Flow::GetCallee getCallee)
      : flow(function, getCallee) {}

  Flow flow;
  /// Its callers lend it its storage. Otherwise it has arenas of its own.
  bool isLent = false;
  /// It may run twice at once, so it cannot use static storage.
  bool isConcurrent = false;
  Arena arena = Arena::Alloc;
  /// For each result, why it cannot lie in memory that a caller lends.
  SmallVector<Obstacle> resultObstacles;
  /// For each result, whether it may be memory that the program has to free.
  BitVector mayReturnForeign;

  std::deque<Piece> pieces;
  /// For each memory space, one for temporaries and some for results.
  SmallVector<Piece *> storages;
  SmallVector<std::pair<Operation *, Obstacle>> staying;
  /// The frees of what is always in a storage, and of what only may be.
  SmallVector<Operation *> needlessFrees, doubtfulFrees;

  /// The name of a symbol that belongs to `storage`.
  std::string getName(const Piece &storage, StringRef suffix) {
    std::string name = (flow.function.getName() + suffix).str();
    size_t number = llvm::find(storages, &storage) - storages.begin();
    return number ? name + "_" + std::to_string(number) : name;
  }
};

constexpr StringLiteral sizeSuffix = "_workspace_size";

/// Callees come before their callers.
using Plan = std::deque<FunctionPlan>;

struct PlanOptions {
  Arena arena = Arena::Alloc;
  /// Zero if there is none.
  uint64_t capacity = 0;
  uint64_t steps = 0;
};

} // namespace mlir::braid::plan_memory

#endif // BRAID_TRANSFORMS_PLAN_MEMORY_PLAN_H
