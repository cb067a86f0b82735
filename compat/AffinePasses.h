#ifndef BRAID_COMPAT_AFFINEPASSES_H
#define BRAID_COMPAT_AFFINEPASSES_H

#include "llvm/Config/llvm-config.h"

#if LLVM_VERSION_MAJOR >= 22
#include "mlir/Dialect/Affine/Transforms/Passes.h"
#else
#include "mlir/Dialect/Affine/Passes.h"
#endif

#endif // BRAID_COMPAT_AFFINEPASSES_H
