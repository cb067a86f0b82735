// The braid dialect and its types, for C.

#ifndef BRAID_C_DIALECT_H
#define BRAID_C_DIALECT_H

#include "mlir-c/IR.h"
#include "mlir-c/Support.h"

#ifdef __cplusplus
extern "C" {
#endif

/// The dialect alone, which is enough to parse, build and print its ops. The
/// passes also need the models of `mlirBraidRegisterDialects`.
MLIR_DECLARE_CAPI_DIALECT_REGISTRATION(Braid, braid);

/// Whether `type` is `!braid.token`.
MLIR_CAPI_EXPORTED bool mlirTypeIsABraidToken(MlirType type);

/// Returns `!braid.token`. `context` must have loaded the dialect.
MLIR_CAPI_EXPORTED MlirType mlirBraidTokenTypeGet(MlirContext context);

MLIR_CAPI_EXPORTED MlirTypeID mlirBraidTokenTypeGetTypeID(void);

/// Whether `type` is a `!braid.value<...>`.
MLIR_CAPI_EXPORTED bool mlirTypeIsABraidValue(MlirType type);

/// Returns `!braid.value<valueType>`. The context of `valueType` must have
/// loaded the dialect.
MLIR_CAPI_EXPORTED MlirType mlirBraidValueTypeGet(MlirType valueType);

/// Returns the `T` of `type`, which must be a `!braid.value<T>`.
MLIR_CAPI_EXPORTED MlirType mlirBraidValueTypeGetValueType(MlirType type);

MLIR_CAPI_EXPORTED MlirTypeID mlirBraidValueTypeGetTypeID(void);

#ifdef __cplusplus
}
#endif

#endif // BRAID_C_DIALECT_H
