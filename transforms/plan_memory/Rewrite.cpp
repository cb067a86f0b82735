#include "Rewrite.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::braid::plan_memory;

namespace {
class Rewriter {
public:
  Rewriter(FunctionPlan &plan, SymbolTableCollection &symbols)
      : plan(plan), function(plan.flow.function), symbols(symbols),
        builder(function.getContext()), loc(function.getLoc()) {}

  void run();

private:
  Value createStorage(const Piece &storage);
  void publish(const Piece &storage, unsigned argument);
  Value createView(const Piece &piece, MemRefType type, ValueRange sizes);
  Value chooseFreePlace(const Piece &piece, Value storage, uint64_t offset);
  void guard(Operation *free);

  Value getIndex(uint64_t value) {
    return arith::ConstantOp::create(
        builder, loc, builder.getIndexAttr(static_cast<int64_t>(value)));
  }
  /// How many bytes `buffer` lies after the start of `storage`, or a huge
  /// number if it lies before.
  Value getDistance(Value buffer, Value storage) {
    using memref::ExtractAlignedPointerAsIndexOp;
    Value address =
        ExtractAlignedPointerAsIndexOp::create(builder, loc, buffer);
    Value start = ExtractAlignedPointerAsIndexOp::create(builder, loc, storage);
    return arith::SubIOp::create(builder, loc, address, start);
  }

  FunctionPlan &plan;
  FunctionOpInterface function;
  SymbolTableCollection &symbols;
  OpBuilder builder;
  Location loc;
  DenseMap<const Piece *, Value> storages;
};
} // namespace

static MemRefType getBytesType(const Piece &piece) {
  return MemRefType::get({static_cast<int64_t>(piece.extent.bytes)},
                         IntegerType::get(piece.op->getContext(), 8),
                         AffineMap(), piece.space);
}

/// Tells a compiler by an attribute, and a program by a function.
void Rewriter::publish(const Piece &storage, unsigned argument) {
  auto bytes = static_cast<int64_t>(storage.extent.bytes);
  function.setArgAttr(
      argument, "braid.workspace",
      builder.getDictionaryAttr(
          {builder.getNamedAttr("alignment",
                                builder.getI64IntegerAttr(static_cast<int64_t>(
                                    storage.extent.alignment))),
           builder.getNamedAttr("size", builder.getI64IntegerAttr(bytes))}));
  auto getter =
      func::FuncOp::create(loc, plan.getName(storage, sizeSuffix),
                           builder.getFunctionType({}, builder.getI64Type()));
  getter.setVisibility(function.getVisibility());
  symbols.getSymbolTable(function->getParentOp())
      .insert(getter, function->getIterator());
  OpBuilder body = OpBuilder::atBlockEnd(getter.addEntryBlock());
  Value size =
      arith::ConstantOp::create(body, loc, body.getI64IntegerAttr(bytes));
  func::ReturnOp::create(body, loc, size);
}

Value Rewriter::createStorage(const Piece &storage) {
  MemRefType type = getBytesType(storage);
  if (plan.isLent) {
    unsigned index = function.getNumArguments();
    (void)function.insertArgument(index, type, nullptr, loc);
    if (plan.arena == Arena::Argument)
      publish(storage, index);
    return function.getArgument(index);
  }

  IntegerAttr alignment =
      builder.getI64IntegerAttr(static_cast<int64_t>(storage.extent.alignment));
  builder.setInsertionPointToStart(&function.front());
  if (plan.arena == Arena::Global) {
    OpBuilder detached(function.getContext());
    auto global = memref::GlobalOp::create(
        detached, loc, plan.getName(storage, "_arena"),
        builder.getStringAttr("private"), type, builder.getUnitAttr(),
        /*constant=*/false, alignment);
    StringAttr name = symbols.getSymbolTable(function->getParentOp())
                          .insert(global, function->getIterator());
    return memref::GetGlobalOp::create(builder, loc, type, name);
  }
  Value arena = memref::AllocOp::create(builder, loc, type, alignment);
  for (Block &block : function.getFunctionBody()) {
    if (!block.mightHaveTerminator() || block.getNumSuccessors())
      continue;
    builder.setInsertionPoint(&block.back());
    memref::DeallocOp::create(builder, loc, arena);
  }
  return arena;
}

/// With a place more than there are holders, one of them is free.
Value Rewriter::chooseFreePlace(const Piece &piece, Value storage,
                                uint64_t offset) {
  SmallVector<Value> distances =
      llvm::map_to_vector(piece.holders, [&](Value holder) {
        return getDistance(holder, storage);
      });
  Value stride = getIndex(piece.getStride());
  Value chosen = getIndex(offset);
  for (size_t place : llvm::seq<size_t>(1, piece.holders.size() + 1)) {
    // Moves on for as long as a holder lies in the place that is chosen.
    Value isTaken;
    for (Value distance : distances) {
      Value isHere = arith::CmpIOp::create(
          builder, loc, arith::CmpIPredicate::ult,
          arith::SubIOp::create(builder, loc, distance, chosen), stride);
      isTaken = isTaken ? arith::OrIOp::create(builder, loc, isTaken, isHere)
                        : isHere;
    }
    chosen = arith::SelectOp::create(
        builder, loc, isTaken, getIndex(offset + place * piece.getStride()),
        chosen);
  }
  return chosen;
}

Value Rewriter::createView(const Piece &piece, MemRefType type,
                           ValueRange sizes) {
  builder.setInsertionPoint(piece.op);
  loc = piece.op->getLoc();
  uint64_t offset = 0;
  const Piece *root = &piece;
  for (; root->parent; root = root->parent)
    offset += root->offset;
  Value storage = storages.at(root);
  Value shift = piece.holders.empty() ? getIndex(offset)
                                      : chooseFreePlace(piece, storage, offset);
  return memref::ViewOp::create(builder, loc, type, storage, shift, sizes);
}

void Rewriter::guard(Operation *free) {
  builder.setInsertionPoint(free);
  loc = free->getLoc();
  Value buffer = free->getOperand(0), isOutside;
  for (Piece *storage : plan.storages) {
    if (storage->space !=
        cast<BaseMemRefType>(buffer.getType()).getMemorySpace())
      continue;
    Value distance = getDistance(buffer, storages.at(storage));
    Value isBeyond =
        arith::CmpIOp::create(builder, loc, arith::CmpIPredicate::uge, distance,
                              getIndex(storage->extent.bytes));
    isOutside = isOutside
                    ? arith::AndIOp::create(builder, loc, isOutside, isBeyond)
                    : isBeyond;
  }
  if (isOutside)
    free->moveBefore(scf::IfOp::create(builder, loc, isOutside).thenYield());
}

static void appendArgument(CallOpInterface call, Value argument) {
  call.getArgOperandsMutable().append(argument);
  if (ArrayAttr attributes = call.getArgAttrsAttr()) {
    SmallVector<Attribute> list(attributes.getValue());
    list.push_back(DictionaryAttr::get(call.getContext()));
    call.setArgAttrsAttr(ArrayAttr::get(call.getContext(), list));
  }
}

void Rewriter::run() {
  for (Piece *storage : plan.storages)
    storages[storage] = createStorage(*storage);
  for (Operation *free : plan.doubtfulFrees)
    guard(free);
  for (Operation *free : plan.needlessFrees)
    free->erase();
  for (const Piece &piece : plan.pieces) {
    if (piece.kind == Piece::Loan) {
      appendArgument(cast<CallOpInterface>(piece.op),
                     createView(piece, getBytesType(piece), {}));
    } else if (piece.kind == Piece::Buffer) {
      auto alloc = cast<memref::AllocOp>(piece.op);
      Value view = createView(piece, alloc.getType(), alloc.getDynamicSizes());
      view.getDefiningOp()->setDiscardableAttrs(
          alloc->getDiscardableAttrDictionary());
      alloc.replaceAllUsesWith(view);
      alloc.erase();
    }
  }
}

void plan_memory::applyPlan(Plan &plan) {
  SymbolTableCollection symbols;
  for (FunctionPlan &function : plan)
    Rewriter(function, symbols).run();
}
