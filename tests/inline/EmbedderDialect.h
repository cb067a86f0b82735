// A dialect that Braid knows nothing about. Its return has no trait that says
// so, its calls convert integers, and it has functions that are values.

#ifndef BRAID_TESTS_INLINE_EMBEDDERDIALECT_H
#define BRAID_TESTS_INLINE_EMBEDDERDIALECT_H

#include "braid/compat/CallTraits.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/Dialect.h"
#include "mlir/Interfaces/CallInterfaces.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"
#include "mlir/Transforms/InliningUtils.h"

namespace toy {
using namespace mlir;

template <typename ConcreteOp, template <typename> class... Traits>
struct ToyOp : Op<ConcreteOp, Traits...> {
  using Op<ConcreteOp, Traits...>::Op;
  static ArrayRef<StringRef> getAttributeNames() { return {}; }
};

/// The methods that the call and callable interfaces share.
template <typename ConcreteOp, template <typename> class... Traits>
struct SignatureOp
    : ToyOp<ConcreteOp, braid::compat::SignatureAttrsTrait, Traits...> {
  using ToyOp<ConcreteOp, braid::compat::SignatureAttrsTrait, Traits...>::ToyOp;
  ArrayAttr getArgAttrsAttr() { return getArray("args"); }
  ArrayAttr getResAttrsAttr() { return getArray("results"); }
  void setArgAttrsAttr(ArrayAttr all) { (*this)->setAttr("args", all); }
  void setResAttrsAttr(ArrayAttr all) { (*this)->setAttr("results", all); }
  Attribute removeArgAttrsAttr() { return (*this)->removeAttr("args"); }
  Attribute removeResAttrsAttr() { return (*this)->removeAttr("results"); }

private:
  ArrayAttr getArray(StringRef name) {
    return cast_if_present<ArrayAttr>((*this)->getAttr(name));
  }
};

struct DefOp
    : SignatureOp<DefOp, OpTrait::IsIsolatedFromAbove, SymbolOpInterface::Trait,
                  CallableOpInterface::Trait> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(DefOp)
  using SignatureOp::SignatureOp;
  static StringRef getOperationName() { return "toy.def"; }
  FunctionType getType() {
    return cast<FunctionType>(
        (*this)->getAttrOfType<TypeAttr>("type").getValue());
  }
  Region *getCallableRegion() { return &(*this)->getRegion(0); }
  ArrayRef<Type> getArgumentTypes() { return getType().getInputs(); }
  ArrayRef<Type> getResultTypes() { return getType().getResults(); }
};

struct LambdaOp : SignatureOp<LambdaOp, CallableOpInterface::Trait,
                              MemoryEffectOpInterface::Trait> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(LambdaOp)
  using SignatureOp::SignatureOp;
  static StringRef getOperationName() { return "toy.lambda"; }
  FunctionType getType() {
    return cast<FunctionType>((*this)->getResult(0).getType());
  }
  Region *getCallableRegion() { return &(*this)->getRegion(0); }
  ArrayRef<Type> getArgumentTypes() { return getType().getInputs(); }
  ArrayRef<Type> getResultTypes() { return getType().getResults(); }
  void getEffects(SmallVectorImpl<MemoryEffects::EffectInstance> &) {}
};

/// Calls its `target` attribute, or else its first operand.
struct InvokeOp : SignatureOp<InvokeOp, CallOpInterface::Trait> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(InvokeOp)
  using SignatureOp::SignatureOp;
  static StringRef getOperationName() { return "toy.invoke"; }
  CallInterfaceCallable getCallableForCallee() {
    if (auto target = (*this)->getAttrOfType<SymbolRefAttr>("target"))
      return target;
    return (*this)->getOperand(0);
  }
  void setCalleeFromCallable(CallInterfaceCallable callee) {
    (*this)->setAttr("target", cast<SymbolRefAttr>(callee));
  }
  OperandRange getArgOperands() { return getArgOperandsMutable(); }
  MutableOperandRange getArgOperandsMutable() {
    unsigned first = (*this)->hasAttr("target") ? 0 : 1;
    return {*this, first, (*this)->getNumOperands() - first};
  }
};

struct GiveOp : ToyOp<GiveOp, OpTrait::IsTerminator> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(GiveOp)
  using ToyOp::ToyOp;
  static StringRef getOperationName() { return "toy.give"; }
};

/// Stands for any computation; `kind` says which.
struct WorkOp : ToyOp<WorkOp> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(WorkOp)
  using ToyOp::ToyOp;
  static StringRef getOperationName() { return "toy.work"; }
  static Operation *make(OpBuilder &builder, StringRef kind, Value input,
                         Type type) {
    return builder.create(
        input.getLoc(), builder.getStringAttr(getOperationName()), input, type,
        builder.getNamedAttr("kind", builder.getStringAttr(kind)));
  }
};

struct ToyInliner : DialectInlinerInterface {
  using DialectInlinerInterface::DialectInlinerInterface;

  bool isLegalToInline(Operation *, Operation *, bool) const final {
    return true;
  }
  bool isLegalToInline(Region *, Region *, bool, IRMapping &) const final {
    return true;
  }
  bool isLegalToInline(Operation *op, Region *, bool isCloned,
                       IRMapping &) const final {
    return !isCloned || !op->hasAttr("unique");
  }
  void handleTerminator(Operation *op, ValueRange results) const final {
    for (auto [result, value] : llvm::zip_equal(results, op->getOperands()))
      result.replaceAllUsesWith(value);
  }
  Operation *materializeCallConversion(OpBuilder &builder, Value input,
                                       Type type, Location) const final {
    return type.isInteger() ? WorkOp::make(builder, "resize", input, type)
                            : nullptr;
  }
  Value handleArgument(OpBuilder &builder, Operation *, Operation *,
                       Value value, DictionaryAttr attrs) const final {
    return copyIfOwned(builder, value, attrs);
  }
  Value handleResult(OpBuilder &builder, Operation *, Operation *, Value value,
                     DictionaryAttr attrs) const final {
    return copyIfOwned(builder, value, attrs);
  }

private:
  static Value copyIfOwned(OpBuilder &builder, Value value,
                           DictionaryAttr attrs) {
    if (!attrs.contains("owned"))
      return value;
    return WorkOp::make(builder, "copy", value, value.getType())->getResult(0);
  }
};

struct ToyDialect : Dialect {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(ToyDialect)
  static StringRef getDialectNamespace() { return "toy"; }
  explicit ToyDialect(MLIRContext *context)
      : Dialect(getDialectNamespace(), context, TypeID::get<ToyDialect>()) {
    addOperations<DefOp, LambdaOp, InvokeOp, GiveOp, WorkOp>();
    addInterfaces<ToyInliner>();
  }
};

} // namespace toy

#endif // BRAID_TESTS_INLINE_EMBEDDERDIALECT_H
