#ifndef BRAID_ARRAY_BASE_TD
#define BRAID_ARRAY_BASE_TD

include "BraidBase.td"
include "mlir/Interfaces/InferTypeOpInterface.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def Braid_Element : AnyTypeOf<[
    I1, AnyI8, AnyI16, AnyI32, AnyI64, AnyI<128>, Index, F16, BF16, F32, F64,
    Complex<F32>, Complex<F64>],
    "i1, 8- to 128-bit integer, index, f16, bf16, f32, f64, or complex of f32 "
    # "or f64">;
def Braid_Shift : AnyTypeOf<[I8, I16, I32, I64, Index],
    "index or 8- to 64-bit signless integer">;

class Braid_ArrayOf<Type element> : AnyTypeOf<
    [RankedTensorOf<[element]>, MemRefOf<[element]>],
    "ranked tensor or memref of " # element.summary, "::mlir::ShapedType">;
class Braid_ScalarOrArrayOf<Type element> : AnyTypeOf<
    [element, Braid_ArrayOf<element>],
    element.summary # ", or a ranked tensor or memref of that">;

def Braid_Array : Braid_ArrayOf<Braid_Element>;
def Braid_ScalarOrArray : Braid_ScalarOrArrayOf<Braid_Element>;

// On tensors an op returns its result. On buffers it writes it to `into`.
class Braid_ArrayOp<string mnemonic, dag inputs, string format,
                    list<Trait> traits = []>
    : Braid_Op<mnemonic, traits # [
        InferTypeOpAdaptorWithIsCompatible,
        DeclareOpInterfaceMethods<MemoryEffectsOpInterface>]> {
  let arguments = !con(inputs, (ins Optional<AnyMemRef>:$into));
  let results = (outs Optional<Braid_Array>:$result);
  let assemblyFormat = format # [{
    (`into` $into^)? attr-dict `:` functional-type(operands, results)
  }];
  let hasVerifier = 1;
  let extraClassDefinition = [{
    ::llvm::LogicalResult $cppClass::verify() { return verifyArrayOp(*this); }

    ::llvm::LogicalResult $cppClass::inferReturnTypes(
        ::mlir::MLIRContext *, std::optional<::mlir::Location> loc,
        Adaptor adaptor, ::llvm::SmallVectorImpl<::mlir::Type> &types) {
      return inferResultTypes<$cppClass>(loc, adaptor, types);
    }

    bool $cppClass::isCompatibleReturnTypes(::mlir::TypeRange lhs,
                                            ::mlir::TypeRange rhs) {
      return areCompatible(lhs, rhs);
    }

    void $cppClass::getEffects(
        ::llvm::SmallVectorImpl<::mlir::MemoryEffects::EffectInstance> &effects) {
      getArrayEffects(*this, getIntoMutable(), effects);
    }
  }];
}

#endif // BRAID_ARRAY_BASE_TD
