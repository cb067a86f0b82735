#ifndef BRAID_TRANSFORMS_BUFFERIZE_STAGES_H
#define BRAID_TRANSFORMS_BUFFERIZE_STAGES_H

#include "mlir/IR/BuiltinOps.h"

namespace mlir::braid::bufferize {

enum class Stage { Prepare, InPlace, ToMemRef, Storage, Finalize };

/// As in the stage's flag.
StringRef getName(Stage stage);

/// Reports the first op that cannot be under `root` after `stage`.
LogicalResult verifyAfter(Stage stage, Operation *root);

/// Whether `result` is success. With assertions, also checks what `stage`
/// promises.
bool hasPassed(Stage stage, Operation *root, LogicalResult result);

} // namespace mlir::braid::bufferize

#endif // BRAID_TRANSFORMS_BUFFERIZE_STAGES_H
