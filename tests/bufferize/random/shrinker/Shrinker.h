#ifndef BRAID_TESTS_BUFFERIZE_RANDOM_SHRINKER_SHRINKER_H
#define BRAID_TESTS_BUFFERIZE_RANDOM_SHRINKER_SHRINKER_H

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"

namespace mlir::braid::test {

/// Whether a program verifies, and under both schedules prints the same and has
/// no fault.
bool isWellDefined(ModuleOp program, int64_t stepLimit = 20'000'000);

/// Returns a smaller program that is well defined, and of which `stillFails`
/// holds. That must not change its argument.
OwningOpRef<ModuleOp> shrink(ModuleOp program,
                             function_ref<bool(ModuleOp)> stillFails);

} // namespace mlir::braid::test

#endif // BRAID_TESTS_BUFFERIZE_RANDOM_SHRINKER_SHRINKER_H
