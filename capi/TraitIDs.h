#ifndef BRAID_CAPI_TRAITIDS_H
#define BRAID_CAPI_TRAITIDS_H

namespace mlir::braid {

/// Lets MLIR's own code be the first to use the traits that its C API tests.
///
/// A trait's ID comes from its name as the first user's compiler spells it,
/// and GCC and Clang differ. MLIR's C API keeps private copies of the IDs, so
/// if Braid came first, `mlirBlockGetTerminator` would find no terminator.
void settleTraitIDs();

} // namespace mlir::braid

#endif // BRAID_CAPI_TRAITIDS_H
