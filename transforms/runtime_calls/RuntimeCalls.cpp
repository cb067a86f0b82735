#include "braid/transforms/runtime_calls/RuntimeCalls.h"

#include "braid/transforms/support/Editing.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/BuiltinDialect.h"
#include "mlir/IR/BuiltinOps.h"

using namespace mlir;
using namespace mlir::braid;
using braid::detail::CType;
using braid::detail::RuntimeArgument;

std::tuple<StringRef, unsigned> braid::detail::expand(Location loc,
                                                      FileAndLine) {
  if (auto position = loc->findInstanceOf<FileLineColRange>())
    return {position.getFilename().getValue(), position.getStartLine()};
  return {"", 0};
}

static Type getLLVMType(Builder &builder, CType type) {
  switch (type.kind) {
  case CType::Void:
    return builder.getType<LLVM::LLVMVoidType>();
  case CType::Signed:
  case CType::Unsigned:
    return builder.getIntegerType(type.width);
  case CType::Float:
    return type.width == 32 ? builder.getF32Type() : builder.getF64Type();
  case CType::Pointer:
    return builder.getType<LLVM::LLVMPointerType>();
  }
  llvm_unreachable("unknown kind of C type");
}

static Value convertInteger(OpBuilder &builder, Location loc, Value value,
                            CType parameter) {
  Type source = value.getType();
  unsigned width = source.isIndex() ? IndexType::kInternalStorageBitWidth
                                    : source.getIntOrFloatBitWidth();
  value =
      braid::castIfNeeded(builder, loc, value, builder.getIntegerType(width));
  Type target = getLLVMType(builder, parameter);
  if (width == parameter.width)
    return value;
  // As in C, anything but zero is true.
  if (parameter.width == 1)
    return LLVM::ICmpOp::create(
        builder, loc, LLVM::ICmpPredicate::ne, value,
        LLVM::ConstantOp::create(builder, loc, value.getType(), int64_t{0}));
  if (width > parameter.width)
    return LLVM::TruncOp::create(builder, loc, target, value);
  if (source.isSignedInteger() || (!source.isUnsignedInteger() && width > 1 &&
                                   parameter.kind == CType::Signed))
    return LLVM::SExtOp::create(builder, loc, target, value);
  return LLVM::ZExtOp::create(builder, loc, target, value);
}

/// Returns null if there is no conversion.
static Value convert(OpBuilder &builder, Location loc, Value value,
                     CType parameter) {
  Type source = value.getType(), target = getLLVMType(builder, parameter);
  if (source == target)
    return value;
  if (parameter.kind == CType::Pointer) {
    if (isa<LLVM::LLVMPointerType>(source))
      return LLVM::AddrSpaceCastOp::create(builder, loc, target, value);
    bool mayBecomePointer =
        isa<FunctionType>(source) ||
        !isa<BuiltinDialect, LLVM::LLVMDialect>(source.getDialect());
    return mayBecomePointer ? braid::castIfNeeded(builder, loc, value, target)
                            : Value();
  }
  if (parameter.kind != CType::Float)
    return source.isIntOrIndex()
               ? convertInteger(builder, loc, value, parameter)
               : Value();
  if (!LLVM::isCompatibleFloatingPointType(source))
    return {};
  if (source.getIntOrFloatBitWidth() < parameter.width)
    return LLVM::FPExtOp::create(builder, loc, target, value);
  return LLVM::FPTruncOp::create(builder, loc, target, value);
}

Value RuntimeCalls::getString(OpBuilder &builder, Location loc,
                              StringRef text) {
  StringAttr &name = strings[text];
  if (!name) {
    OpBuilder detached(builder.getContext());
    name = symbols.insert(LLVM::GlobalOp::create(
        detached, loc,
        LLVM::LLVMArrayType::get(builder.getI8Type(), text.size() + 1),
        /*isConstant=*/true, LLVM::Linkage::Private,
        ("braid.string." + Twine(strings.size())).str(),
        builder.getStringAttr(text.str() + '\0')));
  }
  return LLVM::AddressOfOp::create(
      builder, loc, builder.getType<LLVM::LLVMPointerType>(), name.getValue());
}

Value RuntimeCalls::materialize(OpBuilder &builder, Location loc,
                                const RuntimeArgument &argument,
                                CType parameter) {
  if (const auto *value = std::get_if<Value>(&argument))
    return convert(builder, loc, *value, parameter);
  if (const auto *text = std::get_if<StringRef>(&argument))
    return getString(builder, loc, *text);
  Type type = getLLVMType(builder, parameter);
  if (const auto *integer = std::get_if<int64_t>(&argument)) {
    APInt bits = parameter.width == 1
                     ? APInt(1, *integer != 0)
                     : APInt(64, *integer).trunc(parameter.width);
    return LLVM::ConstantOp::create(builder, loc, type, bits);
  }
  if (const auto *real = std::get_if<double>(&argument))
    return LLVM::ConstantOp::create(builder, loc, type,
                                    builder.getFloatAttr(type, *real));
  return LLVM::ZeroOp::create(builder, loc, type);
}

void RuntimeCalls::declare(Location loc, StringRef name, Type type,
                           ArrayRef<CType> parameters) {
  if (std::exchange(declared[name], type) == type)
    return;
  if (Operation *existing = symbols.lookup(name)) {
    auto function = dyn_cast<LLVM::LLVMFuncOp>(existing);
    if (function && function.getFunctionType() == type)
      return;
    InFlightDiagnostic error =
        emitError(existing->getLoc())
        << "'" << name << "' is needed as a runtime function, an 'llvm.func' "
        << "of type " << type << "; rename this symbol";
    error.attachNote(loc) << "the runtime function is called for this";
    status = failure();
    return;
  }

  OpBuilder builder(loc.getContext());
  auto function =
      LLVM::LLVMFuncOp::create(builder, symbols.getOp()->getLoc(), name, type);
  // C callers widen small integers, and callees rely on it.
  for (auto [index, parameter] : llvm::enumerate(parameters))
    if (parameter.kind != CType::Pointer && parameter.width < 32)
      function.setArgAttr(index,
                          parameter.kind == CType::Signed
                              ? LLVM::LLVMDialect::getSExtAttrName()
                              : LLVM::LLVMDialect::getZExtAttrName(),
                          builder.getUnitAttr());
  symbols.insert(function);
}

Value RuntimeCalls::emit(OpBuilder &builder, Location loc, StringRef name,
                         CType result, ArrayRef<CType> parameters,
                         ArrayRef<RuntimeArgument> arguments) {
  SmallVector<Value> operands;
  for (auto [index, parameter, argument] :
       llvm::enumerate(parameters, arguments)) {
    Value operand = materialize(builder, loc, argument, parameter);
    if (!operand) {
      Type needed = getLLVMType(builder, parameter);
      status = emitError(loc)
               << "cannot pass a value of type "
               << std::get<Value>(argument).getType() << " as argument "
               << index << " of '" << name << "', which has type " << needed;
      operand = LLVM::PoisonOp::create(builder, loc, needed);
    }
    operands.push_back(operand);
  }
  auto type = LLVM::LLVMFunctionType::get(
      getLLVMType(builder, result),
      llvm::to_vector(ValueRange(operands).getTypes()));
  declare(loc, name, type, parameters);
  return LLVM::CallOp::create(builder, loc, type, name, operands).getResult();
}
