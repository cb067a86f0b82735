#ifndef BRAID_TRANSFORMS_BUFFERIZE_STAGES_H
#define BRAID_TRANSFORMS_BUFFERIZE_STAGES_H

#include "mlir/IR/BuiltinOps.h"

namespace mlir::braid::bufferize {

enum class Stage { Prepare, InPlace, ToMemRef, Storage, Finalize };

/// As in the stage's flag.
StringRef getName(Stage stage);

/// Reports the first op that cannot be in a module after `stage`.
LogicalResult verifyAfter(Stage stage, ModuleOp module);

} // namespace mlir::braid::bufferize

#endif // BRAID_TRANSFORMS_BUFFERIZE_STAGES_H
