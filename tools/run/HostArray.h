#ifndef BRAID_TOOLS_RUN_HOSTARRAY_H
#define BRAID_TOOLS_RUN_HOSTARRAY_H

#include "braid/tools/program/Numbers.h"
#include "mlir/Support/LLVM.h"
#include "llvm/ADT/ArrayRef.h"

namespace mlir::braid {

/// A number or a memref of the running program. A number has no dimensions.
struct HostArray {
  /// `value` is the address of the form that `type` has in LLVM.
  HostArray(Type type, const void *value);

  Type element;
  NumberFormat format;
  const char *data;
  /// The strides count elements.
  ArrayRef<int64_t> sizes, strides;
};

} // namespace mlir::braid

#endif // BRAID_TOOLS_RUN_HOSTARRAY_H
