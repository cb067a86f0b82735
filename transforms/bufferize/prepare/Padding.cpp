#include "Padding.h"

#include "braid/transforms/bufferize/analysis/Semantics.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::braid::bufferize;

/// The most updates between an empty tensor and the source of a pad.
static constexpr unsigned maxUpdates = 16;
/// The most ops that leave a loop for the sake of one pad.
static constexpr size_t maxHoisted = 8;

static bool isComputedInEmpty(Value value, Block *block) {
  for (unsigned length = 0; OpOperand *earlier = getUpdatedOperand(value);) {
    if (earlier->getOwner()->getBlock() != block || ++length > maxUpdates)
      return false;
    value = earlier->get();
    if (value.getDefiningOp<tensor::EmptyOp>())
      return true;
  }
  return false;
}

static bool isSimple(tensor::PadOp pad) {
  auto isAmount = [](int64_t amount) { return amount >= 0; };
  return pad.getConstantPaddingValue() &&
         pad.getSourceType().hasStaticShape() &&
         pad.getSourceType().getNumElements() &&
         pad.getType().hasStaticShape() &&
         llvm::all_of(pad.getStaticLow(), isAmount) &&
         llvm::all_of(pad.getStaticHigh(), isAmount);
}

namespace {
/// A slice with unit strides.
struct Window {
  Window(ArrayRef<int64_t> offsets, ArrayRef<int64_t> sizes,
         MLIRContext *context)
      : offsets(getAsIndexOpFoldResult(context, offsets)),
        sizes(getAsIndexOpFoldResult(context, sizes)),
        strides(sizes.size(), getAsIndexOpFoldResult(context, 1)) {}
  /// Where the source of `pad` lies.
  explicit Window(tensor::PadOp pad)
      : Window(pad.getStaticLow(), pad.getSourceType().getShape(),
               pad.getContext()) {}

  Value extract(OpBuilder &builder, Location loc, Value whole) const {
    return tensor::ExtractSliceOp::create(builder, loc, whole, offsets, sizes,
                                          strides);
  }
  Value insert(OpBuilder &builder, Location loc, Value part,
               Value whole) const {
    return tensor::InsertSliceOp::create(builder, loc, part, whole, offsets,
                                         sizes, strides);
  }

  SmallVector<OpFoldResult> offsets, sizes, strides;
};
} // namespace

static tensor::EmptyOp turnIntoInsertion(tensor::PadOp pad) {
  OpBuilder builder(pad);
  Location loc = pad.getLoc();
  Value padding = pad.getConstantPaddingValue();
  if (pad->isAncestor(padding.getParentBlock()->getParentOp()))
    padding = builder.clone(*padding.getDefiningOp())->getResult(0);

  ArrayRef<int64_t> shape = pad.getType().getShape();
  auto empty =
      tensor::EmptyOp::create(builder, loc, pad.getType(), ValueRange());
  Value whole = Window(pad).insert(builder, loc, pad.getSource(), empty);
  for (auto [dim, low, high] :
       llvm::enumerate(pad.getStaticLow(), pad.getStaticHigh())) {
    for (auto [start, size] :
         {std::pair(int64_t(0), low), std::pair(shape[dim] - high, high)}) {
      if (!size)
        continue;
      SmallVector<int64_t> offsets(shape.size()), sizes(shape);
      offsets[dim] = start;
      sizes[dim] = size;
      Window border(offsets, sizes, pad.getContext());
      auto fill = linalg::FillOp::create(builder, loc, padding,
                                         border.extract(builder, loc, whole));
      whole = border.insert(builder, loc, fill.getResult(0), whole);
    }
  }
  pad.replaceAllUsesWith(whole);
  pad.erase();
  return empty;
}

/// Moves before `loop` the few ops in it that compute `value`, if they work on
/// single numbers from outside. Returns whether `value` is then outside.
static bool hoistScalar(Value value, Operation *loop) {
  SetVector<Operation *> ops;
  auto add = [&](Value needed) {
    if (!loop->isAncestor(needed.getParentBlock()->getParentOp()))
      return true;
    Operation *op = needed.getDefiningOp();
    if (!op || op->getParentOp() != loop || !isPure(op))
      return false;
    ops.insert(op);
    return ops.size() <= maxHoisted;
  };
  auto addScalar = [&](Value needed) {
    auto type = dyn_cast<ShapedType>(needed.getType());
    return (!type || (type.hasRank() && type.getRank() == 0)) && add(needed);
  };
  if (!addScalar(value))
    return false;
  for (size_t i = 0; i < ops.size(); ++i) {
    SetVector<Value> operands;
    operands.insert_range(ops[i]->getOperands());
    getUsedValuesDefinedAbove(ops[i]->getRegions(), operands);
    if (!llvm::all_of(operands, addScalar))
      return false;
  }
  auto ordered = ops.takeVector();
  llvm::sort(ordered, std::mem_fn(&Operation::isBeforeInBlock));
  for (Operation *op : ordered)
    op->moveBefore(loop);
  return true;
}

/// If `pad` pads a carried tensor, moves it to the edges that set that tensor.
/// Returns the pads there.
static SmallVector<tensor::PadOp, 2> moveToEdges(tensor::PadOp pad) {
  auto argument = dyn_cast<BlockArgument>(pad.getSource());
  std::optional<ControlFlow> loop = matchGenericControlFlow(pad->getParentOp());
  Value padding = pad.getConstantPaddingValue();
  if (!argument || argument.getOwner() != pad->getBlock() || !loop ||
      !loop->isLoop() || !llvm::hasSingleElement(pad.getRegion().front()))
    return {};

  // The names that the tensor has in and after the loop.
  SmallVector<Value> names;
  OpOperand *exit = nullptr;
  Value head = argument;
  if (loop->kind == ControlFlow::While) {
    if (argument.getOwner() != &loop->getBlock(1))
      return {};
    exit = &loop->getExits()[0][argument.getArgNumber()];
    head = exit->get();
    names = {argument, loop->op->getResult(argument.getArgNumber())};
  }
  size_t slot = llvm::find(loop->getHead(), head) - loop->getHead().begin();
  if (slot == loop->getHead().size())
    return {};
  OpOperand &back = loop->getBackEdge()[slot];
  if (!isComputedInEmpty(back.get(), pad->getBlock()) ||
      !hoistScalar(padding, loop->op))
    return {};
  names.push_back(head);
  if (!exit)
    names.push_back(loop->op->getResult(slot));

  SmallVector<tensor::PadOp, 2> moved;
  for (OpOperand *edge : {&loop->getEntry()[slot], &back}) {
    moved.push_back(
        cast<tensor::PadOp>(OpBuilder(edge->getOwner()).clone(*pad)));
    moved.back().getSourceMutable().set(edge->get());
    edge->set(moved.back());
  }
  Window interior(pad);
  for (Value name : names) {
    name.setType(pad.getType());
    OpBuilder builder(name.getContext());
    builder.setInsertionPointAfterValue(name);
    Value part = interior.extract(builder, pad.getLoc(), name);
    name.replaceAllUsesExcept(part, part.getDefiningOp());
  }
  if (exit)
    exit->set(head);
  pad.replaceAllUsesWith(argument);
  pad.erase();
  return moved;
}

bool bufferize::turnPadsIntoInsertions(
    ArrayRef<tensor::PadOp> pads, SmallVectorImpl<tensor::EmptyOp> &empties) {
  size_t before = empties.size();
  for (tensor::PadOp pad : llvm::make_filter_range(pads, isSimple)) {
    SmallVector<tensor::PadOp, 2> moved = moveToEdges(pad);
    for (tensor::PadOp placed : moved.empty() ? ArrayRef(pad) : ArrayRef(moved))
      if (isComputedInEmpty(placed.getSource(), placed->getBlock()))
        empties.push_back(turnIntoInsertion(placed));
  }
  return empties.size() != before;
}
