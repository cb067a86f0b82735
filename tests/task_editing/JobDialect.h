// An embedder's task dialect, which Braid knows through its interfaces alone.
// Its operands come in the other order from those of the execute ops.

#ifndef BRAID_TESTS_TASK_EDITING_JOBDIALECT_H
#define BRAID_TESTS_TASK_EDITING_JOBDIALECT_H

#include "braid/dialect/TaskInterfaces.h"
#include "mlir/IR/DialectImplementation.h"

namespace mlir::job {

struct TokenType : Type::TypeBase<TokenType, Type, TypeStorage> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(TokenType)
  using Base::Base;
  static constexpr StringLiteral name = "job.token";
};

struct ValueStorage : TypeStorage {
  using KeyTy = Type;
  explicit ValueStorage(Type payload) : payload(payload) {}
  bool operator==(Type other) const { return payload == other; }
  static ValueStorage *construct(TypeStorageAllocator &allocator,
                                 Type payload) {
    return new (allocator.allocate<ValueStorage>()) ValueStorage(payload);
  }
  Type payload;
};

struct ValueType : Type::TypeBase<ValueType, Type, ValueStorage,
                                  braid::TaskValueTypeInterface::Trait> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(ValueType)
  using Base::Base;
  static constexpr StringLiteral name = "job.value";
  Type getPayloadType() const { return getImpl()->payload; }
  Type withPayloadType(Type payload) const {
    return get(getContext(), payload);
  }
};

struct YieldOp : Op<YieldOp, OpTrait::IsTerminator> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(YieldOp)
  using Op::Op;
  static StringRef getOperationName() { return "job.yield"; }
  static ArrayRef<StringRef> getAttributeNames() { return {}; }
};

struct AwaitOp : Op<AwaitOp, braid::AwaitOpInterface::Trait> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(AwaitOp)
  using Op::Op;
  static StringRef getOperationName() { return "job.await"; }
  static ArrayRef<StringRef> getAttributeNames() { return {}; }
};

struct ExecuteOp
    : Op<ExecuteOp, OpTrait::OneRegion, braid::TaskOpInterface::Trait> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(ExecuteOp)
  using Op::Op;
  static StringRef getOperationName() { return "job.execute"; }
  static ArrayRef<StringRef> getAttributeNames() { return {}; }

  MutableOperandRange getTaskOperands() {
    return {*this, 0, getRegion().getNumArguments()};
  }
  MutableOperandRange getTaskDependencies() {
    unsigned first = getRegion().getNumArguments();
    return {*this, first, (*this)->getNumOperands() - first};
  }
  Type getTaskValueType(Type payload) {
    return ValueType::get(getContext(), payload);
  }
  Operation *createAwait(OpBuilder &builder, Location loc, Value awaited) {
    OperationState state(loc, AwaitOp::getOperationName());
    state.addOperands(awaited);
    if (auto value = dyn_cast<ValueType>(awaited.getType()))
      state.addTypes(value.getPayloadType());
    return builder.create(state);
  }

  LogicalResult verify() {
    auto allHold = [&](ValueRange values, ValueRange payloads) {
      return llvm::all_of_zip(
          values, payloads, [&](Value value, Value payload) {
            return value.getType() == getTaskValueType(payload.getType());
          });
    };
    if (!allHold(getTaskOperands().getAsOperandRange(),
                 getRegion().getArguments()) ||
        !allHold((*this)->getResults().drop_front(),
                 getRegion().front().back().getOperands()))
      return emitOpError("has a value that does not match its payload");
    return success();
  }
};

struct JobDialect : Dialect {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(JobDialect)
  explicit JobDialect(MLIRContext *context)
      : Dialect(getDialectNamespace(), context, TypeID::get<JobDialect>()) {
    addTypes<TokenType, ValueType>();
    addOperations<AwaitOp, ExecuteOp, YieldOp>();
  }
  static StringRef getDialectNamespace() { return "job"; }

  Type parseType(DialectAsmParser &parser) const override {
    if (succeeded(parser.parseOptionalKeyword("token")))
      return TokenType::get(getContext());
    Type payload;
    if (parser.parseKeyword("value") || parser.parseLess() ||
        parser.parseType(payload) || parser.parseGreater())
      return nullptr;
    return ValueType::get(getContext(), payload);
  }
  void printType(Type type, DialectAsmPrinter &printer) const override {
    if (auto value = dyn_cast<ValueType>(type))
      printer << "value<" << value.getPayloadType() << ">";
    else
      printer << "token";
  }
};

} // namespace mlir::job

#endif // BRAID_TESTS_TASK_EDITING_JOBDIALECT_H
