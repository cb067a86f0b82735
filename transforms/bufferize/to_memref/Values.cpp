#include "Values.h"

#include "braid/transforms/bufferize/analysis/Slices.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::braid::bufferize;
using bufferization::ToTensorOp;

BaseMemRefType bufferize::getBufferType(Type tensor, bool isStrided,
                                        Attribute memorySpace) {
  return (isStrided ? bufferization::getMemRefTypeWithFullyDynamicLayout
                    : bufferization::getMemRefTypeWithStaticIdentityLayout)(
      cast<TensorType>(tensor), memorySpace);
}

bool bufferize::hasLayout(Type buffer) {
  auto ranked = dyn_cast<MemRefType>(buffer);
  return ranked && !ranked.getLayout().isIdentity();
}

Attribute bufferize::getMemorySpace(Value buffer) {
  return cast<BaseMemRefType>(buffer.getType()).getMemorySpace();
}

/// Whether two memrefs of one shape are sure to be the same part of a third.
static bool areSamePart(Value a, Value b) {
  auto skipReshapes = [](Value value) {
    while (isReshape(value.getDefiningOp()))
      value = value.getDefiningOp()->getOperand(0);
    return value;
  };
  a = skipReshapes(a);
  b = skipReshapes(b);
  auto left = a.getDefiningOp<memref::SubViewOp>(),
       right = b.getDefiningOp<memref::SubViewOp>();
  return a == b || (left && right && left.getSource() == right.getSource() &&
                    left.isSameAs(right, isEqualConstantIntOrValue));
}

ValueConverter::ValueConverter(const Functions &functions)
    : types(functions), options(functions.getModelOptions()) {
  options.allocationFn = [](OpBuilder &builder, Location loc, MemRefType type,
                            ValueRange sizes, unsigned) {
    return allocate(builder, loc, type, sizes, {Reason::NewTensor});
  };
  options.memCpyFn = [](OpBuilder &builder, Location loc, Value from,
                        Value to) {
    if (!areSamePart(from, to))
      copy(builder, loc, from, to, {Reason::MovesElements});
    return success();
  };
}

void ValueConverter::checkMemorySpace(Location loc) {
  if (!types.withoutSpace || hasError)
    return;
  emitError(loc, "cannot infer the memory space of ")
      << types.withoutSpace << ", and the options give no default";
  hasError = true;
}

void ValueConverter::unwrapDestination(OpOperand &operand) {
  if (auto op = operand.get().getDefiningOp<DestinationOp>()) {
    operand.set(op.getSource());
    op.erase();
    destinations.insert(&operand);
  }
}

bool ValueConverter::takeDestination(OpOperand &operand) {
  unwrapDestination(operand);
  return !destinations.empty() && destinations.erase(&operand);
}

void ValueConverter::refuseCopy(Location loc) {
  emitError(loc, "cannot pass on the destination of a "
                 "materialize_in_destination in place: ")
      << describe(Reason::Layout);
  hasError = true;
}

Value ValueConverter::getBuffer(OpOperand &operand) {
  unwrapDestination(operand);
  Value value = operand.get();
  if (!isTensor(value))
    return value;
  IRRewriter rewriter(operand.getOwner());
  FailureOr<Value> buffer =
      bufferization::getBuffer(rewriter, value, options, state);
  hasError |= failed(buffer);
  return buffer.value_or(value);
}

void ValueConverter::convertUse(OpOperand &operand, Type type) {
  Value buffer = getBuffer(operand);
  Location loc = operand.getOwner()->getLoc();
  OpBuilder builder = getBuilderBefore(operand.getOwner());
  bool isDestination = destinations.erase(&operand);
  if (hasError || !type || type == buffer.getType()) {
    // Nothing to convert.
  } else if (isTaskValue(buffer)) {
    buffer = GiveOp::create(builder, loc, type, buffer, Reason::Layout,
                            LocationAttr());
    buffer = TakeOp::create(builder, loc, buffer, ReasonAttr());
  } else if (isSafeCast(buffer.getType(), type)) {
    buffer = castTo(builder, loc, buffer, type);
  } else if (isDestination) {
    refuseCopy(loc);
  } else if (Value copy =
                 copyAs(builder, loc, buffer, cast<BaseMemRefType>(type),
                        {Reason::Layout})) {
    buffer = copy;
  } else {
    hasError = true;
  }
  operand.set(buffer);
}

void ValueConverter::convertUses(Edge operands, TypeRange wanted) {
  for (auto [index, operand] : llvm::enumerate(operands)) {
    Type type = index < wanted.size() ? wanted[index] : Type();
    if (isa<TensorType>(operand.get().getType()) || isTaskValue(operand.get()))
      convertUse(operand, type);
  }
}

void ValueConverter::convertDefinition(Value value, Type type) {
  Type tensor = value.getType();
  value.setType(type);
  if (!isa<TensorType>(tensor) || value.use_empty())
    return;
  OpBuilder builder(value.getContext());
  builder.setInsertionPointAfterValue(value);
  auto wrapper = ToTensorOp::create(builder, value.getLoc(), tensor, value);
  value.replaceAllUsesExcept(wrapper, wrapper);
}

void ValueConverter::makeDense(OpOperand &operand) {
  Type tensor = operand.get().getType();
  Value buffer = getBuffer(operand);
  convertUse(operand, getBufferType(tensor, /*isStrided=*/false,
                                    getMemorySpace(buffer)));
  OpBuilder builder(operand.getOwner());
  operand.set(ToTensorOp::create(builder, operand.getOwner()->getLoc(), tensor,
                                 operand.get()));
}
