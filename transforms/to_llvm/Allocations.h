#ifndef BRAID_TRANSFORMS_TO_LLVM_ALLOCATIONS_H
#define BRAID_TRANSFORMS_TO_LLVM_ALLOCATIONS_H

#include <memory>

namespace mlir {
class Pass;

namespace braid {

/// Makes a program on buffers stop, with a position, at an allocation that
/// fails or whose size is negative or overflows. Sizes often come from input.
std::unique_ptr<Pass> createCheckAllocationsPass();

} // namespace braid
} // namespace mlir

#endif // BRAID_TRANSFORMS_TO_LLVM_ALLOCATIONS_H
