#include "Emitter.h"

#include "Coalescing.h"
#include "braid/dialect/Ops.h"
#include "braid/transforms/bufferize/ir/Buffers.h"
#include "braid/transforms/support/ControlFlow.h"
#include "braid/transforms/support/Editing.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Async/IR/Async.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "llvm/ADT/MapVector.h"

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::braid::bufferize;

namespace {
/// The plan names ops and values, so none of them is replaced until every step
/// is done. Until then, a placeholder stands for what has no value yet.
class Emitter {
public:
  Emitter(FunctionOpInterface function, const StoragePlan &plan)
      : function(function), plan(plan), builder(function.getContext()),
        loc(function.getLoc()), values(plan.handles.size()) {}

  LogicalResult run();

private:
  void emit(Operation *op, const step::Allocate &step);
  void emit(Operation *op, const step::Free &step);
  void emit(Operation *op, const step::Reuse &step);
  void emit(Operation *op, const step::Sort &step);
  void emit(Operation *op, const step::Give &step);
  void emit(Operation *op, const step::Overwrite &step);
  void emit(Operation *op, const step::Call &step);
  void emit(Operation *op, const step::Collect &step);
  void emitCarries(Operation *op, bool isHead, ArrayRef<unsigned> indices);

  /// The allocation, as whatever memref is at hand.
  Value getAllocation(HandleId id);
  /// The allocation, as the handle's own type.
  Value get(HandleId id);
  void set(HandleId id, Value value) {
    replacements[getAllocation(id)] = value;
  }
  /// Views the start of a dense allocation as `type`, which has no layout.
  Value reshape(Value buffer, MemRefType type, ValueRange dynamicSizes);
  Value addResult(Operation *op, Type type);

  Value await(Value value);
  Value copyTaskValue(Operation *give);
  Value comparePointers(arith::CmpIPredicate predicate, Value a, Value b);
  Value multiply(Value a, Value b) {
    return builder.createOrFold<arith::MulIOp>(loc, a, b);
  }
  Value getIndex(int64_t value) {
    return arith::ConstantOp::create(builder, loc, builder.getIndexAttr(value));
  }
  Value branch(Value condition, function_ref<Value()> then, Value otherwise);

  FunctionOpInterface function;
  const StoragePlan &plan;
  OpBuilder builder;
  Location loc;

  Block placeholders;
  SmallVector<Value> values;
  llvm::MapVector<Value, Value> replacements;
  llvm::MapVector<Operation *, SmallVector<Value>> addedResults;
  SmallVector<Operation *> dead, frees;
  bool hasError = false;
};
} // namespace

Value Emitter::await(Value value) {
  if (isa<ValueType>(value.getType()))
    return AwaitOp::create(builder, loc, value).getResult();
  if (isa<async::ValueType>(value.getType()))
    return async::AwaitOp::create(builder, loc, value).getResult();
  emitError(loc, "cannot free or copy the buffer in a task value of type ")
      << value.getType() << "; await it in the block that starts the task";
  hasError = true;
  return placeholders.addArgument(getPayload(value.getType()), loc);
}

Value Emitter::getAllocation(HandleId id) {
  id = plan.resolve(id);
  const Handle &handle = plan.handles[id];
  if (handle.adopted)
    return isTaskValue(handle.adopted) ? await(handle.adopted) : handle.adopted;
  if (!values[id])
    values[id] = placeholders.addArgument(handle.type, loc);
  return values[id];
}

Value Emitter::get(HandleId id) {
  Value allocation = getAllocation(id);
  MemRefType type = plan.handles[id].type;
  allocation = castSign(builder, loc, allocation, type.getElementType());
  if (type.hasStaticShape())
    return reshape(allocation, type, {});
  if (allocation.getType() == type)
    return allocation;

  // What is not known to be dense counts as too small for anything.
  auto ranked = dyn_cast<MemRefType>(allocation.getType());
  bool isDense = ranked && ranked.getLayout().isIdentity();
  Value capacity = getIndex(isDense);
  for (int64_t dim : llvm::seq(isDense ? ranked.getRank() : 0))
    capacity = multiply(
        capacity, builder.createOrFold<memref::DimOp>(loc, allocation, dim));
  return memref::ReinterpretCastOp::create(
      builder, loc, type, allocation, builder.getIndexAttr(0),
      ArrayRef<OpFoldResult>{capacity},
      ArrayRef<OpFoldResult>{builder.getIndexAttr(1)});
}

Value Emitter::reshape(Value buffer, MemRefType type, ValueRange dynamicSizes) {
  buffer = castSign(builder, loc, buffer, type.getElementType());
  if (buffer.getType() == type && type.hasStaticShape())
    return buffer;
  SmallVector<OpFoldResult> sizes =
      getMixedValues(type.getShape(), dynamicSizes, builder);
  SmallVector<int64_t> staticStrides = type.getStridesAndOffset().first;
  SmallVector<OpFoldResult> strides(sizes.size());
  for (size_t dim = sizes.size(); dim-- > 0;) {
    if (ShapedType::isStatic(staticStrides[dim]))
      strides[dim] = builder.getIndexAttr(staticStrides[dim]);
    else
      strides[dim] = multiply(
          getValueOrCreateConstantIndexOp(builder, loc, strides[dim + 1]),
          getValueOrCreateConstantIndexOp(builder, loc, sizes[dim + 1]));
  }
  return memref::ReinterpretCastOp::create(
      builder, loc, type, buffer, builder.getIndexAttr(0), sizes, strides);
}

Value Emitter::addResult(Operation *op, Type type) {
  return addedResults[op].emplace_back(placeholders.addArgument(type, loc));
}

Value Emitter::comparePointers(arith::CmpIPredicate predicate, Value a,
                               Value b) {
  Value left = memref::ExtractAlignedPointerAsIndexOp::create(builder, loc, a);
  Value right = memref::ExtractAlignedPointerAsIndexOp::create(builder, loc, b);
  return arith::CmpIOp::create(builder, loc, predicate, left, right);
}

Value Emitter::branch(Value condition, function_ref<Value()> then,
                      Value otherwise) {
  auto op = scf::IfOp::create(builder, loc, otherwise.getType(), condition,
                              /*withElseRegion=*/true);
  OpBuilder::InsertionGuard guard(builder);
  builder.setInsertionPointToStart(op.thenBlock());
  Value result = then();
  hasError |= !result;
  scf::YieldOp::create(builder, loc, result ? result : otherwise);
  builder.setInsertionPointToStart(op.elseBlock());
  scf::YieldOp::create(builder, loc, otherwise);
  return op.getResult(0);
}

void Emitter::emit(Operation *, const step::Allocate &step) {
  // A flat buffer starts empty, and grows when its size is known.
  MemRefType type = plan.handles[step.handle].type;
  SmallVector<Value> sizes;
  if (!type.hasStaticShape())
    sizes.push_back(getIndex(0));
  set(step.handle, allocate(builder, loc, type, sizes, {Reason::NoSpare}));
}

void Emitter::emit(Operation *, const step::Free &step) {
  frees.push_back(FreeOp::create(builder, loc, getAllocation(step.handle)));
}

void Emitter::emit(Operation *op, const step::Reuse &step) {
  auto alloc = cast<AllocOp>(op);
  Value spare = get(step.spare);
  dead.push_back(op);
  if (step.spare == step.result) {
    replacements[alloc] = reshape(spare, alloc.getType(), {});
    return;
  }

  Value needed = getIndex(1);
  for (OpFoldResult size :
       getMixedValues(alloc.getType().getShape(), alloc.getSizes(), builder))
    needed =
        multiply(needed, getValueOrCreateConstantIndexOp(builder, loc, size));
  Value capacity = memref::DimOp::create(builder, loc, spare, 0);
  auto grow = [&] {
    // Growing by half makes a sequence that lengthens cost linear time.
    Value half = arith::ShRUIOp::create(builder, loc, capacity, getIndex(1));
    Value more = arith::AddIOp::create(builder, loc, capacity, half);
    Value size = arith::MaxUIOp::create(builder, loc, needed, more);
    FreeOp::create(builder, loc, spare);
    return allocate(builder, loc, cast<MemRefType>(spare.getType()), size,
                    {Reason::Growth});
  };
  Value isTooSmall = arith::CmpIOp::create(
      builder, loc, arith::CmpIPredicate::ugt, needed, capacity);
  // What holds the input is large enough, even if its capacity is not known.
  if (step.input)
    isTooSmall = arith::AndIOp::create(
        builder, loc, isTooSmall,
        comparePointers(arith::CmpIPredicate::ne, step.input, spare));
  Value flat = branch(isTooSmall, grow, spare);
  set(step.result, flat);
  replacements[alloc] = reshape(flat, alloc.getType(), alloc.getSizes());
}

void Emitter::emit(Operation *, const step::Sort &step) {
  Value first = get(step.first), second = get(step.second);
  Value swap = comparePointers(arith::CmpIPredicate::eq, step.view, second);
  set(step.newFirst,
      arith::SelectOp::create(builder, loc, swap, second, first));
  set(step.newSecond,
      arith::SelectOp::create(builder, loc, swap, first, second));
}

Value Emitter::copyTaskValue(Operation *give) {
  Type type = give->getResult(0).getType(), payload = getPayload(type);
  Value copy =
      copyAs(builder, loc, await(give->getOperand(0)),
             cast<BaseMemRefType>(payload), getNote(cast<GiveOp>(give)));
  if (!copy || hasError)
    return nullptr;
  auto wrap = [&](auto task, auto yield) {
    return decltype(task)::create(builder, loc, payload, ValueRange(),
                                  ValueRange(),
                                  [&](OpBuilder &body, Location, ValueRange) {
                                    decltype(yield)::create(body, loc, copy);
                                  })
        ->getResult(1);
  };
  return isa<ValueType>(type) ? wrap(ExecuteOp(), YieldOp())
                              : wrap(async::ExecuteOp(), async::YieldOp());
}

void Emitter::emit(Operation *op, const step::Give &step) {
  Value value = op->getOperand(0), result = op->getResult(0);
  auto copy = [&] {
    return isTaskValue(value) ? copyTaskValue(op)
                              : copyAs(builder, loc, value,
                                       cast<BaseMemRefType>(result.getType()),
                                       getNote(cast<GiveOp>(op)));
  };
  Value given = step.handle == noHandle
                    ? copy()
                    : castTo(builder, loc, value, result.getType());
  if (step.handle != noHandle && step.isUnsure) {
    Value allocation = getAllocation(step.handle);
    Value isElsewhere =
        comparePointers(arith::CmpIPredicate::ne, value, allocation);
    auto replace = [&] {
      Value copied = copy();
      FreeOp::create(builder, loc, allocation);
      return copied;
    };
    given = branch(isElsewhere, replace, given);
  }
  hasError |= !given;
  replacements[result] = given ? given : value;
  dead.push_back(op);
}

void Emitter::emit(Operation *op, const step::Overwrite &step) {
  replacements[op->getResult(0)] = step.input;
  dead.push_back(op);
}

/// Keeps a list of attributes as long as the values that it describes.
static ArrayAttr padded(ArrayAttr attributes, size_t size) {
  SmallVector<Attribute> list(attributes.getValue());
  list.resize(size, DictionaryAttr::get(attributes.getContext()));
  return ArrayAttr::get(attributes.getContext(), list);
}

void Emitter::emit(Operation *op, const step::Call &step) {
  auto call = cast<CallOpInterface>(op);
  call.getArgOperandsMutable().append(
      llvm::map_to_vector(step.operands, [&](HandleId id) { return get(id); }));
  for (HandleId id : step.results)
    set(id, addResult(op, plan.handles[id].type));
  if (ArrayAttr attributes = call.getArgAttrsAttr())
    call.setArgAttrsAttr(padded(attributes, call.getArgOperands().size()));
  if (ArrayAttr attributes = call.getResAttrsAttr())
    call.setResAttrsAttr(
        padded(attributes, op->getNumResults() + step.results.size()));
}

void Emitter::emit(Operation *, const step::Collect &step) {
  const Carry &carry = plan.carries[step.carry];
  if (carry.isConstant)
    return;
  auto task = cast<TaskOpInterface>(carry.op);
  Type type = task.getTaskValueType(plan.handles[carry.result].type);
  Value value = carry.valueSlot ? task.getTaskResults()[*carry.valueSlot]
                                : addResult(task, type);
  set(carry.result, task.createAwait(builder, loc, value)->getResult(0));
}

void Emitter::emitCarries(Operation *op, bool isHead,
                          ArrayRef<unsigned> indices) {
  loc = op->getLoc();
  std::optional<ControlFlow> flow = ControlFlow::match(op);
  SmallVector<Operation *, 2> edges;
  if (isHead)
    edges = {op, op->getRegions().back().front().getTerminator()};
  else
    for (Region &region : op->getRegions().take_front(
             flow && flow->isLoop() ? 1 : op->getNumRegions()))
      edges.push_back(region.front().getTerminator());

  SmallVector<Value> arguments;
  if (flow && flow->isLoop())
    llvm::append_range(arguments, isHead ? flow->getHead()
                                         : flow->getBlock(1).getArguments());
  SmallVector<SmallVector<Value>, 2> added(edges.size());
  for (unsigned index : indices) {
    const Carry &carry = plan.carries[index];
    MemRefType type = plan.handles[carry.inputs[0]].type;
    for (auto [edge, input, list] :
         llvm::zip_equal(edges, carry.inputs, added)) {
      builder.setInsertionPoint(edge);
      if (!carry.valueSlot)
        list.push_back(get(input));
    }
    if (carry.argument != noHandle)
      set(carry.argument, carry.valueSlot
                              ? arguments[*carry.valueSlot]
                              : flow->getBlock(!isHead).addArgument(type, loc));
    if (op == function && !carry.valueSlot)
      (void)function.insertResult(function.getNumResults(), type, nullptr);
    else if (flow && carry.result != noHandle)
      set(carry.result, carry.valueSlot ? op->getResult(*carry.valueSlot)
                                        : addResult(op, type));
  }

  for (auto [edge, list] : llvm::zip_equal(edges, added)) {
    if (edge != op) {
      edge->insertOperands(edge->getNumOperands(), list);
      continue;
    }
    SmallVector<Value> inits(op->getOperands().take_back(arguments.size()));
    llvm::append_range(inits, list);
    flow->setEntry(inits);
  }
}

LogicalResult Emitter::run() {
  llvm::MapVector<std::pair<Operation *, unsigned>, SmallVector<unsigned>>
      joins;
  for (auto [index, carry] : llvm::enumerate(plan.carries))
    if (!carry.isConstant)
      joins[{carry.op, carry.isHead}].push_back(index);
  for (HandleId id : plan.parameters) {
    unsigned index = function.getNumArguments();
    (void)function.insertArgument(index, plan.handles[id].type, nullptr, loc);
    set(id, function.getArgument(index));
  }

  // One with a reason stays, to be reported.
  SmallVector<TakeOp> takes;
  for (const Handle &handle : plan.handles)
    if (auto op =
            handle.adopted ? handle.adopted.getDefiningOp<TakeOp>() : nullptr;
        op && !op.getReason())
      takes.push_back(op);

  for (const Step &step : plan.steps) {
    builder.setInsertionPoint(step.op);
    loc = step.op->getLoc();
    std::visit([&](const auto &action) { emit(step.op, action); }, step.action);
  }
  for (auto &[join, indices] : joins)
    emitCarries(join.first, join.second, indices);

  for (auto &[from, to] : llvm::reverse(replacements)) {
    while (Value next = replacements.lookup(to))
      to = next;
    Value(from).replaceAllUsesWith(to);
  }
  for (Operation *op : dead)
    op->erase();

  for (auto &[op, added] : addedResults) {
    Operation *wider = appendResults(op, TypeRange(ValueRange(added)));
    for (auto [from, to] :
         llvm::zip_equal(added, wider->getResults().take_back(added.size())))
      from.replaceAllUsesWith(to);
  }
  placeholders.dropAllDefinedValueUses();
  if (hasError)
    return failure();
  for (TakeOp op : takes) {
    op.replaceAllUsesWith(op.getSource());
    op.erase();
  }
  coalesceAllocations(frees);
  return success();
}

LogicalResult bufferize::emitStoragePlan(FunctionOpInterface function,
                                         const StoragePlan &plan) {
  return Emitter(function, plan).run();
}
