#ifndef BRAID_TRANSFORMS_PLAN_MEMORY_OBSTACLE_H
#define BRAID_TRANSFORMS_PLAN_MEMORY_OBSTACLE_H

#include "mlir/IR/Operation.h"

namespace mlir::braid::plan_memory {

/// Why a buffer stays an allocation.
struct Obstacle {
  enum Kind {
    None,
    Returned,
    Escapes,
    Unfinished,
    FreedElsewhere,
    Concurrent,
    Carried,
    Unbounded,
    Layout,
    Manual
  };
  Kind kind = None;
  /// The op that shows it.
  Operation *op = nullptr;

  explicit operator bool() const { return kind != None; }

  /// Takes `other` if this is none, and returns whether that changed it.
  bool include(Obstacle other) {
    if (*this || !other)
      return false;
    *this = other;
    return true;
  }

  StringRef describe() const;
};

} // namespace mlir::braid::plan_memory

#endif // BRAID_TRANSFORMS_PLAN_MEMORY_OBSTACLE_H
