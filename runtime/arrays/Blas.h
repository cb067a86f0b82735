#ifndef BRAID_RUNTIME_ARRAYS_BLAS_H
#define BRAID_RUNTIME_ARRAYS_BLAS_H

#include "Call.h"

namespace mlir::braid::runtime {

/// Multiplies real or complex matrices, none of them empty, with OpenBLAS.
void multiplyWithBlas(const Call &call, const View &result, const View &lhs,
                      const View &rhs, bool isComplex);

} // namespace mlir::braid::runtime

#endif // BRAID_RUNTIME_ARRAYS_BLAS_H
