#ifndef BRAID_DIALECT_ARRAYS_ARRAYOPS_H
#define BRAID_DIALECT_ARRAYS_ARRAYOPS_H

#include "braid/dialect/Ops.h"
#include "mlir/Interfaces/InferTypeOpInterface.h"

namespace mlir::braid {
/// The highest rank that an array op takes or gives, as in Fortran.
inline constexpr int64_t maxArrayRank = 15;
} // namespace mlir::braid

#define GET_OP_CLASSES
#include "braid/dialect/arrays/ArrayOps.h.inc"

#endif // BRAID_DIALECT_ARRAYS_ARRAYOPS_H
