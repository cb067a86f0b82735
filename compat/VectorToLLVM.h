#ifndef BRAID_COMPAT_VECTORTOLLVM_H
#define BRAID_COMPAT_VECTORTOLLVM_H

#include "mlir/Conversion/VectorToLLVM/ConvertVectorToLLVM.h"
#include "llvm/Config/llvm-config.h"

namespace mlir::braid::compat {

/// Adds the conversions of all vector ops. MLIR 22 has no matrix ops.
inline void populateVectorToLLVM(const LLVMTypeConverter &converter,
                                 RewritePatternSet &patterns) {
  populateVectorToLLVMConversionPatterns(converter, patterns,
                                         /*reassociateFPReductions=*/false,
                                         /*force32BitVectorIndices=*/true);
#if LLVM_VERSION_MAJOR < 22
  populateVectorToLLVMMatrixConversionPatterns(converter, patterns);
#endif
}

} // namespace mlir::braid::compat

#endif // BRAID_COMPAT_VECTORTOLLVM_H
