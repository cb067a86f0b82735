#include "Tiles.h"

#include "braid/transforms/bufferize/analysis/MemRefs.h"
#include "braid/transforms/bufferize/analysis/Slices.h"
#include "braid/transforms/bufferize/analysis/Subsets.h"
#include "braid/transforms/bufferize/ir/Ops.h"
#include "braid/transforms/support/Completion.h"
#include "braid/transforms/support/Walk.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Interfaces/LoopLikeInterface.h"

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::braid::bufferize;
using bufferization::MaterializeInDestinationOp;
using bufferization::ToTensorOp;

/// Enough for the index arithmetic that people write.
static constexpr unsigned maxHoistedDepth = 8;
/// The most uses of a tile, and the most insertions that its slice passes.
static constexpr unsigned maxUses = 16, maxChainLength = 16;
/// The most ops between a tile's first write and its materialization.
static constexpr unsigned maxDistance = 512;

namespace {
class TilePlacer {
public:
  TilePlacer(Operation *function, const Semantics &semantics);
  void run();

private:
  bool isLastUse(OpOperand &last, bool mayReadLater) const;
  OpOperand *findFirstWrite(OpOperand &source, Block *block) const;
  bool hoist(Value value, Operation *user, unsigned depth = maxHoistedDepth);
  bool liesBetween(ArrayRef<unsigned> sorted, Operation *first,
                   Operation *last) const;
  void startIn(OpOperand &first, Value place);
  bool placeInSlice(OffsetSizeAndStrideOpInterface insertion);
  void placeInDestination(MaterializeInDestinationOp op);

  const Semantics &semantics;
  /// The order of the ops, inner ones first.
  DenseMap<Operation *, unsigned> positions;
  /// The positions of the ops that may be there to stop the program, and those
  /// of the materializations.
  SmallVector<unsigned> checks, materializations;
  /// The insertions and materializations.
  SmallVector<Operation *> moves;
  /// The empty tensors that serve one chain of insertions.
  DenseSet<Operation *> dedicated;
  /// The memrefs that tensors lie in, and whether any may lie in others too.
  DenseSet<Value> exposed;
  bool mayExposeAny = false;
};
} // namespace

TilePlacer::TilePlacer(Operation *function, const Semantics &semantics)
    : semantics(semantics) {
  walkAhead(function, [&](Operation *op) {
    if (isa<cf::AssertOp>(op) ||
        (isa<CallOpInterface>(op) && llvm::none_of(op->getResults(), isTensor)))
      checks.push_back(positions.size());
    if (isa<MaterializeInDestinationOp>(op))
      materializations.push_back(positions.size());
    positions.try_emplace(op, positions.size());
    if (matchInsertion(op) || isa<MaterializeInDestinationOp>(op))
      moves.push_back(op);
    if (auto toTensor = dyn_cast<ToTensorOp>(op)) {
      exposed.insert(getViewRoot(toTensor.getBuffer()));
      mayExposeAny |= !toTensor.getRestrict();
    }
  });
}

/// Whether the other uses of the value of `last` only read it, and no later
/// unless `mayReadLater`.
bool TilePlacer::isLastUse(OpOperand &last, bool mayReadLater) const {
  auto isDone = [&](OpOperand &use) {
    Operation *user = use.getOwner();
    Access access = semantics.getAccess(use);
    return &use == &last || !access.touches ||
           ((mayReadLater ||
             positions.lookup(user) <= positions.at(last.getOwner())) &&
            !user->hasTrait<OpTrait::IsTerminator>() &&
            !matchGenericControlFlow(user) && !access.writes &&
            !isa<bufferization::ToBufferOp>(user) &&
            !semantics.getAliases(use).getNumAliases());
  };
  auto uses = last.get().getUses();
  return llvm::hasNItemsOrLess(uses, maxUses) && llvm::all_of(uses, isDone);
}

/// Follows `source` back through updates in `block` to the write that began it
/// in an empty tensor.
OpOperand *TilePlacer::findFirstWrite(OpOperand &source, Block *block) const {
  // If a tile of known size is in the way of a later write, it is copied then.
  bool mayReadLater = isa<tensor::InsertSliceOp>(source.getOwner()) &&
                      cast<TensorType>(source.get().getType()).hasStaticShape();
  for (OpOperand *use = &source;
       isLastUse(*use, mayReadLater && use == &source);) {
    auto cast = use->get().getDefiningOp<tensor::CastOp>();
    use = cast && cast.getSource().getType().hasRank()
              ? &cast.getSourceMutable()
              : getUpdatedOperand(use->get());
    if (!use || use->getOwner()->getBlock() != block)
      return nullptr;
    if (auto empty = use->get().getDefiningOp<tensor::EmptyOp>())
      return dedicated.contains(empty) ? nullptr : use;
  }
  return nullptr;
}

/// Returns whether `value` is defined before `user`, after moving there the
/// arithmetic and the views that compute it, up to `depth` ops deep.
bool TilePlacer::hoist(Value value, Operation *user, unsigned depth) {
  Operation *op = value.getDefiningOp();
  unsigned position = positions.at(user);
  if (positions.lookup(op) < position)
    return true;
  bool isMovable = holdsTensor(value)
                       ? isa<DiscardOp, tensor::CastOp, tensor::EmptyOp,
                             tensor::ExtractSliceOp>(op)
                       : isPure(op) && !op->getNumRegions();
  if (!depth || op->getBlock() != user->getBlock() || !isMovable ||
      !llvm::all_of(op->getOperands(), [&](Value operand) {
        return hoist(operand, user, depth - 1);
      }))
    return false;
  op->moveBefore(user);
  positions[op] = position - 1;
  return true;
}

bool TilePlacer::liesBetween(ArrayRef<unsigned> sorted, Operation *first,
                             Operation *last) const {
  const unsigned *next = llvm::upper_bound(sorted, positions.at(first));
  return next != sorted.end() && *next < positions.at(last);
}

/// `place` is defined before the owner of `first`, and may be new.
void TilePlacer::startIn(OpOperand &first, Value place) {
  Operation *writer = first.getOwner();
  OpBuilder builder(writer);
  auto add = [&](Value value) {
    if (Operation *op = value.getDefiningOp())
      positions.try_emplace(op, positions.at(writer) - 1);
    return value;
  };
  place = add(DiscardOp::create(builder, writer->getLoc(), add(place)));
  if (place.getType() != first.get().getType())
    place = add(tensor::CastOp::create(builder, writer->getLoc(),
                                       first.get().getType(), place));
  first.set(place);
}

/// Returns the destination of the earliest insertion from which a chain leads
/// to `last` without writing any of its slice. That may be `last` itself.
static OpOperand &findChainStart(tensor::InsertSliceOp last) {
  Box box = *getAccessedBox(last.getDestMutable());
  tensor::InsertSliceOp start = last;
  for (size_t length = 1; length < maxChainLength; ++length) {
    auto previous = start.getDest().getDefiningOp<tensor::InsertSliceOp>();
    if (!previous || !previous->hasOneUse() ||
        previous->getBlock() != start->getBlock() ||
        !areDisjoint(*getAccessedBox(previous.getDestMutable()), box))
      break;
    start = previous;
  }
  return start.getDestMutable();
}

/// An elementwise op can write over the very slice that it reads.
static Value findSameSlice(Operation *reader, Value whole,
                           Operation *insertion) {
  if (isa<LoopLikeOpInterface>(reader))
    return nullptr;
  for (Value operand : reader->getOperands())
    if (auto slice = operand.getDefiningOp<tensor::ExtractSliceOp>();
        slice && slice->getBlock() == reader->getBlock() &&
        slice.getSource() == whole && isInverse(slice, insertion))
      return slice;
  return nullptr;
}

/// An encoding may stand for a memory space.
static bool canStandFor(Type place, Type tensor) {
  auto getEncoding = [](Type type) {
    auto ranked = dyn_cast<RankedTensorType>(type);
    return ranked ? ranked.getEncoding() : nullptr;
  };
  return tensor::CastOp::areCastCompatible(place, tensor) &&
         getEncoding(place) == getEncoding(tensor);
}

bool TilePlacer::placeInSlice(OffsetSizeAndStrideOpInterface insertion) {
  auto [source, whole] = *matchInsertion(insertion);
  OpOperand *first = findFirstWrite(*source, getInsertionBlock(insertion));
  if (!first || !canStandFor(source->get().getType(), first->get().getType()))
    return false;
  Operation *writer = first->getOwner();
  // Only a check that comes later may show that the slice is within bounds.
  bool isInBounds = insertion->getNumOperands() == 2 &&
                    cast<ShapedType>(whole->get().getType()).hasStaticShape();
  if (!isInBounds && liesBetween(checks, writer, insertion))
    return false;
  auto comesFirst = [&](Value value) { return hoist(value, writer); };
  // Earlier insertions of other slices may still be to come.
  if (auto insert = dyn_cast<tensor::InsertSliceOp>(*insertion))
    if (OpOperand &start = findChainStart(insert);
        !comesFirst(whole->get()) ||
        findSameSlice(writer, start.get(), insertion))
      whole = &start;
  if (!comesFirst(whole->get()) ||
      !llvm::all_of(insertion->getOperands().drop_front(2), comesFirst))
    return false;

  OpBuilder builder(writer);
  if (auto empty = whole->get().getDefiningOp<tensor::EmptyOp>();
      empty && !dedicated.contains(empty) &&
      llvm::none_of(empty->getUsers(), llvm::IsaPred<tensor::ExtractSliceOp>)) {
    Operation *clone = builder.clone(*empty);
    dedicated.insert(clone);
    positions[clone] = positions.at(writer) - 1;
    whole->set(clone->getResult(0));
  }
  Value slice = findSameSlice(writer, whole->get(), insertion);
  if (slice && slice.getType() == first->get().getType()) {
    first->set(slice);
    return true;
  }
  startIn(*first, tensor::ExtractSliceOp::create(
                      builder, insertion.getLoc(),
                      cast<RankedTensorType>(source->get().getType()),
                      whole->get(), insertion.getMixedOffsets(),
                      insertion.getMixedSizes(), insertion.getMixedStrides()));
  return true;
}

void TilePlacer::placeInDestination(MaterializeInDestinationOp op) {
  OpOperand *first = findFirstWrite(op.getSourceMutable(), op->getBlock());
  Value dest = op.getDest();
  auto type = cast<ShapedType>(dest.getType());
  if (!first || !type.hasRank())
    return;
  Type tensorType =
      isTensor(dest)
          ? Type(type)
          : RankedTensorType::get(type.getShape(), type.getElementType());
  if (!canStandFor(tensorType, first->get().getType()))
    return;
  // The destination is now written earlier, which nothing may notice.
  Operation *writer = first->getOwner();
  if (liesBetween(materializations, writer, op))
    return;
  unsigned budget = maxDistance;
  // A task without effects may still read the source after it has moved on.
  auto findAsynchronous = [](Operation *nested) {
    return WalkResult(failure(isAsynchronous(nested)));
  };
  for (Operation *between = writer; between != op;
       between = between->getNextNode())
    if (!budget-- ||
        (!isa<DiscardOp>(between) && !isMemoryEffectFree(between)) ||
        between->walk(findAsynchronous).wasInterrupted())
      return;
  if (!isTensor(dest) && (!op.getRestrict() || mayExposeAny ||
                          exposed.contains(getViewRoot(dest))))
    return;
  if (!hoist(dest, writer))
    return;

  OpBuilder builder(writer);
  if (!isTensor(dest))
    dest = ToTensorOp::create(builder, op.getLoc(), tensorType, dest,
                              /*restrict=*/true, /*writable=*/true);
  else if (dest.getDefiningOp<tensor::EmptyOp>())
    return;
  startIn(*first, dest);
}

/// Moving one element is no copy worth the name.
static void insertAsScalar(tensor::InsertSliceOp op) {
  RankedTensorType type = op.getSourceType();
  if (!type.hasStaticShape() || type.getNumElements() != 1)
    return;
  Value start = op.getSource();
  for (unsigned length = 0; OpOperand *earlier = getUpdatedOperand(start);
       start = earlier->get())
    if (++length > maxChainLength)
      return;
  // It may be in its place already.
  if (start.getDefiningOp<tensor::ExtractSliceOp>())
    return;
  OpBuilder builder(op);
  Location loc = op.getLoc();
  Value zero =
      getValueOrCreateConstantIndexOp(builder, loc, builder.getIndexAttr(0));
  Value element = tensor::ExtractOp::create(
      builder, loc, op.getSource(), SmallVector<Value>(type.getRank(), zero));
  op->replaceAllUsesWith(tensor::InsertOp::create(
      builder, loc, element, op.getDest(),
      getValueOrCreateConstantIndexOp(builder, loc, op.getMixedOffsets())));
  op.erase();
}

void TilePlacer::run() {
  // A tile may be made of smaller tiles, which need its place to find theirs.
  SmallVector<tensor::InsertSliceOp> left;
  for (Operation *op : llvm::reverse(moves)) {
    if (auto materialize = dyn_cast<MaterializeInDestinationOp>(op))
      placeInDestination(materialize);
    else if (!placeInSlice(cast<OffsetSizeAndStrideOpInterface>(op)) &&
             op->getNumResults())
      left.push_back(cast<tensor::InsertSliceOp>(op));
  }
  llvm::for_each(left, insertAsScalar);
}

void bufferize::computeInDestinations(Operation *function,
                                      const Semantics &semantics) {
  TilePlacer(function, semantics).run();
}
