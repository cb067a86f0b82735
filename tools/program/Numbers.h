#ifndef BRAID_TOOLS_PROGRAM_NUMBERS_H
#define BRAID_TOOLS_PROGRAM_NUMBERS_H

#include "mlir/IR/Types.h"

#include <optional>

namespace mlir::braid {

/// How a number lies in memory, in the terms of NumPy's array interface.
struct NumberFormat {
  /// `b`, `i`, `u`, `f` or `c`, or `V` for the bits of a type that NumPy lacks.
  char kind;
  /// The distance between elements.
  size_t bytes;
  /// The bits that count, of each part if it is complex.
  unsigned width;
};

/// Returns nothing unless `type` is an integer, index, float or complex type
/// whose layout is the same on all targets.
std::optional<NumberFormat> getNumberFormat(Type type);

/// The start of a ranked memref's descriptor. Its sizes and strides follow.
struct DescriptorHead {
  char *allocated, *aligned;
  int64_t offset;
};

} // namespace mlir::braid

#endif // BRAID_TOOLS_PROGRAM_NUMBERS_H
