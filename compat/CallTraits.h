#ifndef BRAID_COMPAT_CALLTRAITS_H
#define BRAID_COMPAT_CALLTRAITS_H

#include "mlir/Interfaces/CallInterfaces.h"
#include "llvm/Config/llvm-config.h"

namespace mlir::braid::compat {

/// What a call or a callable that is not defined in ODS must list first.
#if LLVM_VERSION_MAJOR >= 22
template <typename OpTy>
using SignatureAttrsTrait = ArgAndResultAttrsOpInterface::Trait<OpTy>;
#else
template <typename OpTy>
struct SignatureAttrsTrait : OpTrait::TraitBase<OpTy, SignatureAttrsTrait> {};
#endif

} // namespace mlir::braid::compat

#endif // BRAID_COMPAT_CALLTRAITS_H
