// Registration of Braid's dialects, models, passes and pipelines, for C.

#ifndef BRAID_C_REGISTER_H
#define BRAID_C_REGISTER_H

#include "mlir-c/IR.h"
#include "mlir-c/Support.h"

#ifdef __cplusplus
extern "C" {
#endif

/// Adds Braid's dialect, and the external models that its passes rely on.
MLIR_CAPI_EXPORTED void mlirBraidRegisterDialects(MlirDialectRegistry registry);

/// Makes Braid's passes and pipelines available by name, as to
/// `mlirParsePassPipeline`. Calls after the first do nothing.
MLIR_CAPI_EXPORTED void mlirBraidRegisterPasses(void);

/// Returns Braid's version, such as "0.1.0". The text is never freed.
MLIR_CAPI_EXPORTED MlirStringRef mlirBraidGetVersion(void);

#ifdef __cplusplus
}
#endif

#endif // BRAID_C_REGISTER_H
