// Compiles a program in this process and calls its functions, from C.

#ifndef BRAID_C_LIBRARY_H
#define BRAID_C_LIBRARY_H

#include "mlir-c/IR.h"
#include "mlir-c/Support.h"

#ifdef __cplusplus
extern "C" {
#endif

// NOLINTBEGIN(modernize-use-using, performance-enum-size): this is C.

typedef struct {
  void *ptr;
} MlirBraidLibrary;

typedef enum {
  /// An argument that the function only reads.
  MlirBraidIn,
  /// An argument that it may write.
  MlirBraidInOut,
  /// A result that it writes to the caller's memory, which must not overlap
  /// another parameter's.
  MlirBraidOut,
  /// A result whose descriptor it fills in. The caller passes the descriptor's
  /// first pointer to `free`.
  MlirBraidAllocated,
  /// The same, but the program decides who owns it.
  MlirBraidView,
} MlirBraidRole;

/// An argument or a result. Its pointers last as long as the library.
typedef struct {
  MlirBraidRole role;
  /// As the program has it.
  MlirType type;
  /// The element's kind in NumPy's terms: one of `biufc`, or `V` for the bits
  /// of any other type.
  char kind;
  size_t elementBytes;
  /// -1 for a number.
  intptr_t rank;
  /// A size or stride is negative if it is dynamic. Strides count elements, and
  /// are null if the layout is row-major.
  const int64_t *sizes;
  const int64_t *strides;
} MlirBraidParameter;

// NOLINTEND(modernize-use-using, performance-enum-size)

/// Parses text or bytecode, and refuses what nests too deeply for MLIR's
/// parser. Locations start with `name`. Reports an error and returns null on
/// failure.
MLIR_CAPI_EXPORTED MlirModule mlirBraidModuleParse(MlirContext context,
                                                   MlirStringRef source,
                                                   MlirStringRef name);

/// Lowers `module` in place, and compiles the functions in `entries`, or if
/// there are none, each public one. The context needs upstream's dialects and
/// translations, and must outlive the library. `options` are written as those
/// of a pass: `optimize`, `fast-math`, `plan-memory`, `threads` and `level`.
/// Reports an error and returns a null `ptr` on failure.
MLIR_CAPI_EXPORTED MlirBraidLibrary
mlirBraidLibraryCreate(MlirModule module, MlirStringRef options,
                       intptr_t numEntries, const MlirStringRef *entries,
                       intptr_t numSharedLibs, const MlirStringRef *sharedLibs);

MLIR_CAPI_EXPORTED void mlirBraidLibraryDestroy(MlirBraidLibrary library);

MLIR_CAPI_EXPORTED intptr_t
mlirBraidLibraryGetNumFunctions(MlirBraidLibrary library);

MLIR_CAPI_EXPORTED MlirStringRef
mlirBraidLibraryGetName(MlirBraidLibrary library, intptr_t function);

/// The parameters are the arguments, and then the results other than tokens.
MLIR_CAPI_EXPORTED intptr_t
mlirBraidLibraryGetNumParameters(MlirBraidLibrary library, intptr_t function);

MLIR_CAPI_EXPORTED MlirBraidParameter mlirBraidLibraryGetParameter(
    MlirBraidLibrary library, intptr_t function, intptr_t position);

/// Calls a function, and waits for its tasks. `slots` has a pointer for each
/// parameter: to a number, or to MLIR's descriptor of a ranked memref. If the
/// function fails, as by an assertion, gives the message to `onError`.
///
/// Threads may call at once, but programs that have tasks take turns.
MLIR_CAPI_EXPORTED MlirLogicalResult
mlirBraidLibraryCall(MlirBraidLibrary library, intptr_t function, void **slots,
                     MlirStringCallback onError, void *userData);

#ifdef __cplusplus
}
#endif

#endif // BRAID_C_LIBRARY_H
