// Which tensors that lie in the program's own memory need a copy of it.

#include "Steps.h"

#include "braid/transforms/bufferize/analysis/MemRefs.h"
#include "braid/transforms/support/Completion.h"
#include "braid/transforms/support/Loops.h"
#include "braid/transforms/support/Walk.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Linalg/IR/LinalgInterfaces.h"
#include "mlir/Dialect/MLProgram/IR/MLProgram.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::braid::bufferize;

/// The most ops that are searched for a write while a tensor is in use.
static constexpr unsigned maxSearched = 512;

namespace {
/// Answers for one function, which must not change meanwhile.
class MemRefWriters {
public:
  explicit MemRefWriters(SymbolTableCollection &symbols) : symbols(symbols) {}

  /// Whether the memory that `op` reads may be written or freed afterwards.
  bool mayChangeAfter(bufferization::ToTensorOp op);

private:
  using Writers = std::optional<SmallVector<Operation *>>;
  /// Returns nothing if some writer may be out of sight.
  Writers findWriters(Value root);

  SymbolTableCollection &symbols;
  DenseMap<Value, Writers> known;
  LoopFinder loops;
};
} // namespace

static bool onlyReads(OpOperand &use) {
  Operation *user = use.getOwner();
  if (isa<bufferization::ToTensorOp>(user) || isMemoryEffectFree(user))
    return true;
  auto effects = getEffectsRecursively(user);
  return effects && llvm::all_of(*effects, [&](const auto &effect) {
           return isa<MemoryEffects::Read>(effect.getEffect()) ||
                  (effect.getValue() && effect.getValue() != use.get());
         });
}

MemRefWriters::Writers MemRefWriters::findWriters(Value root) {
  SmallVector<Operation *> writers;
  Operation *op = root.getDefiningOp();
  if (auto address = dyn_cast_or_null<memref::GetGlobalOp>(op)) {
    auto global = symbols.lookupNearestSymbolFrom<memref::GlobalOp>(
        address, address.getNameAttr());
    return global.getConstant() ? Writers(writers) : std::nullopt;
  }
  // A parallel insertion writes a shared output, and shows no effect.
  if (isa_and_present<bufferization::ToBufferOp>(op) &&
      op->getParentOfType<scf::ForallOp>())
    return std::nullopt;
  // A callee may return one of its arguments.
  if (isa_and_present<CallOpInterface>(op) &&
      llvm::any_of(op->getOperands(), holdsBuffer))
    return std::nullopt;
  // For memory from another function, `restrict` has to be taken at its word.
  if (op ? !isa<CallOpInterface, bufferization::ToBufferOp>(op) &&
               !hasEffect<MemoryEffects::Allocate>(op, root)
         : !isFunctionArgument(root))
    return std::nullopt;
  bool seesAll = visitUsesOfViews(root, [&](OpOperand &use) {
    if (!onlyReads(use)) {
      writers.push_back(use.getOwner());
      // Its place says nothing of when it writes.
      for (Operation *op = use.getOwner(); op; op = op->getParentOp())
        if (isAsynchronous(op))
          return false;
    }
    return !hides(use) && !isHandedOn(use);
  });
  return seesAll ? Writers(std::move(writers)) : std::nullopt;
}

bool MemRefWriters::mayChangeAfter(bufferization::ToTensorOp op) {
  Value root = op.getBuffer();
  while (auto view = root.getDefiningOp<ViewLikeOpInterface>())
    root = view.getViewSource();
  auto [entry, isNew] = known.try_emplace(root);
  Writers &writers = entry->second;
  if (isNew)
    writers = findWriters(root);
  return !writers || llvm::any_of(*writers, [&](Operation *writer) {
    Operation *sibling = op->getBlock()->findAncestorOpInBlock(*writer);
    return !sibling || !sibling->isBeforeInBlock(op) || loops.isInLoop(op) ||
           op->getParentOfType<HiddenOp>();
  });
}

/// The last op in the block of `source` that sees the memory of its result.
/// Null if that memory may be seen after the block, or by asynchronous work.
static Operation *findLastViewer(Operation *source,
                                 const Semantics &semantics) {
  Operation *last = source;
  SmallVector<Value> views(source->getResults());
  for (unsigned budget = maxSearched; !views.empty();) {
    for (OpOperand &use : views.pop_back_val().getUses()) {
      Operation *user = use.getOwner();
      Access access = semantics.getAccess(use);
      if (!access.touches)
        continue;
      if (!budget-- || isa<bufferization::ToBufferOp>(user) ||
          isHandedOn(use) || !getModel(user))
        return nullptr;
      for (; user->getBlock() != source->getBlock(); user = user->getParentOp())
        if (user->getParentRegion() == source->getParentRegion() ||
            isAsynchronous(user->getParentOp()))
          return nullptr;
      last = last->isBeforeInBlock(user) ? user : last;
      // The tensor is read-only, so these write to a copy. An insertion may
      // have nothing to write.
      if (access.writes &&
          isa<linalg::LinalgOp, tensor::InsertOp>(use.getOwner()))
        continue;
      for (auto alias : semantics.getAliases(use))
        views.push_back(alias.value);
    }
  }
  return last;
}

/// Whether `op`, apart from the ops in it, may change what `source` read.
static bool mayOverwrite(Operation *op, Operation *source) {
  if (isa<scf::InParallelOp>(op))
    return true;
  if (op->hasTrait<OpTrait::HasRecursiveMemoryEffects>() &&
      !isa<MemoryEffectOpInterface>(op))
    return false;
  auto effects = dyn_cast<MemoryEffectOpInterface>(op);
  if (!effects)
    return !isa<CopyOp, GiveOp, bufferization::AllocTensorOp>(op);
  if (auto load = dyn_cast<ml_program::GlobalLoadOp>(source)) {
    auto store = dyn_cast<ml_program::GlobalStoreOp>(op);
    return store ? store.getGlobal() == load.getGlobal()
                 : isa<AwaitOpInterface>(op);
  }
  return effects.hasEffect<MemoryEffects::Write>() ||
         effects.hasEffect<MemoryEffects::Free>() ||
         isa<bufferization::MaterializeInDestinationOp>(op);
}

static bool mayChangeWhileInUse(Operation *source, const Semantics &semantics) {
  Operation *last = findLastViewer(source, semantics);
  if (!last)
    return true;
  unsigned budget = maxSearched;
  auto visit = [&](Operation *op) {
    return WalkResult(failure(!budget-- || mayOverwrite(op, source)));
  };
  for (Operation *op = source; op != last;)
    if (op = op->getNextNode(); op->walk(visit).wasInterrupted())
      return true;
  return false;
}

void bufferize::takeSnapshots(Operation *function, const Semantics &semantics,
                              SymbolTableCollection &symbols) {
  MemRefWriters writers(symbols);
  // A write to such a tensor has no memory effect to show for it.
  auto isWritable = [](bufferization::ToTensorOp op) {
    return WalkResult(failure(op.getWritable()));
  };
  std::optional<bool> hasWritable;
  auto needsSnapshot = [&](Operation *op) {
    if (auto toTensor = dyn_cast<bufferization::ToTensorOp>(op)) {
      // `writable` asks that updates of the tensor reach the memref.
      if (toTensor.getWritable())
        return !toTensor.getRestrict();
      if (!toTensor.getRestrict() && !hasWritable)
        hasWritable = function->walk(isWritable).wasInterrupted();
      if (!toTensor.getRestrict() && *hasWritable)
        return true;
      return (!toTensor.getRestrict() || writers.mayChangeAfter(toTensor)) &&
             mayChangeWhileInUse(op, semantics);
    }
    if (auto load = dyn_cast<ml_program::GlobalLoadOp>(op))
      return load.getGlobalOp(symbols).getIsMutable() &&
             mayChangeWhileInUse(op, semantics);
    return !isHidden(op) && !isMemoryEffectFree(op) &&
           !semantics.isWritable(op->getResult(0));
  };

  SmallVector<Value> snapshots;
  walkAhead(function, [&](Operation *op) {
    if (op->getNumResults() == 1 && isTensor(op->getResult(0)) &&
        needsSnapshot(op))
      snapshots.push_back(op->getResult(0));
  });
  for (Value value : snapshots)
    wrapDefinition<CopyOp>(value, {Reason::Snapshot});
}
