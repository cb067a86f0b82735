#ifndef BRAID_TRANSFORMS_SUPPORT_PLACEHOLDERS_H
#define BRAID_TRANSFORMS_SUPPORT_PLACEHOLDERS_H

#include "mlir/IR/Builders.h"

namespace mlir::braid {

/// Builds some value of `type`, for a path on which nothing will look at it.
Value createPlaceholder(OpBuilder &builder, Location loc, Type type);

} // namespace mlir::braid

#endif // BRAID_TRANSFORMS_SUPPORT_PLACEHOLDERS_H
