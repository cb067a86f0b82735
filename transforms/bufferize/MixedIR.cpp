#include "MixedIR.h"

#include "ControlFlow.h"
#include "Markers.h"
#include "braid/transforms/support/Walk.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::braid::bufferize;

static bool isPlainData(Type type) {
  return type.isIntOrIndexOrFloat() ||
         isa<ComplexType, TensorType, VectorType>(type);
}

/// Whether `op` does nothing with its memrefs but give other views of them.
static bool onlyViews(Operation *op) {
  return isa<ViewLikeOpInterface>(op) ||
         (!op->getNumRegions() && isMemoryEffectFree(op) &&
          op->getNumResults() == 1 && holdsBuffer(op->getResult(0)));
}

/// Whether `use` puts the memref, or its address, where no value shows it.
static bool hides(OpOperand &use) {
  auto store = dyn_cast<memref::StoreOp>(use.getOwner());
  return isa<memref::ExtractAlignedPointerAsIndexOp>(use.getOwner()) ||
         (store && &use == &store.getValueMutable()) ||
         llvm::any_of(use.getOwner()->getResults(), [](Value result) {
           return !isPlainData(result.getType()) && !holdsBuffer(result);
         });
}

static bool isFunctionArgument(Value value) {
  auto argument = dyn_cast<BlockArgument>(value);
  return argument && argument.getOwner()->isEntryBlock() &&
         isa<FunctionOpInterface>(argument.getOwner()->getParentOp());
}

/// Calls `visit` on each use of `root` and of the memrefs that ops make of it,
/// for as long as it returns true.
static bool visitUsesOfViews(Value root,
                             function_ref<bool(OpOperand &)> visit) {
  SetVector<Value> views;
  views.insert(root);
  for (size_t i = 0; i < views.size(); ++i) {
    for (OpOperand &use : views[i].getUses()) {
      if (!visit(use))
        return false;
      views.insert_range(
          llvm::make_filter_range(use.getOwner()->getResults(), holdsBuffer));
    }
  }
  return true;
}

/// Whether the memref may go on under the name of a block argument.
static bool isHandedOn(OpOperand &use) {
  Operation *user = use.getOwner();
  return user->hasTrait<OpTrait::IsTerminator>() ||
         isa<RegionBranchOpInterface, TaskOpInterface>(user);
}

//===----------------------------------------------------------------------===//
// Memrefs from tensors
//===----------------------------------------------------------------------===//

namespace {
/// Follows memrefs backwards, from where they are lost to where they came from.
class EscapeFinder {
public:
  explicit EscapeFinder(Functions &functions) : functions(functions) {}

  DenseSet<Value> run(Operation *module);

private:
  void visitPlace(OpOperand &use);
  void visitUser(OpOperand &use);

  Functions &functions;
  TaskEnds taskEnds;
  DenseMap<Value, SmallVector<Value, 2>> sources;
  SetVector<Value> escaping;
  /// In use beyond their block, which is no concern of a caller's.
  SetVector<Value> straying;
};
} // namespace

void EscapeFinder::visitPlace(OpOperand &use) {
  Value value = use.get();
  Operation *op = use.getOwner();
  for (; op->getParentRegion() != value.getParentRegion();
       op = op->getParentOp())
    if (Operation *parent = op->getParentOp();
        isa<TaskOpInterface>(parent) && !taskEnds.lookup(parent))
      escaping.insert(value);
  if (op->getBlock() != value.getParentBlock())
    straying.insert(value);
}

void EscapeFinder::visitUser(OpOperand &use) {
  Value value = use.get();
  Operation *user = use.getOwner();
  Function *callee = functions.getCallee(user);
  auto view = dyn_cast<ViewLikeOpInterface>(user);
  if (auto branch = dyn_cast<BranchOpInterface>(user)) {
    straying.insert(value);
    if (auto target = branch.getSuccessorBlockArgument(use.getOperandNumber()))
      sources[*target].push_back(value);
  } else if (user->hasTrait<OpTrait::IsTerminator>()) {
    if (!ControlFlow::match(user->getParentOp()))
      escaping.insert(value);
  } else if (callee && !callee->op.isExternal()) {
    for (auto [operand, argument] :
         llvm::zip(cast<CallOpInterface>(user).getArgOperandsMutable(),
                   callee->op.getArguments()))
      if (&operand == &use)
        sources[argument].push_back(value);
  } else if (onlyViews(user)) {
    if (!view || view.getViewSource() == value)
      sources[user->getResult(0)].push_back(value);
  } else if (!ControlFlow::match(user) &&
             (hides(use) || hasEffect<MemoryEffects::Free>(user, value) ||
              llvm::any_of(user->getResults(), holdsBuffer))) {
    escaping.insert(value);
  }
}

DenseSet<Value> EscapeFinder::run(Operation *module) {
  walkAhead(module, [&](Operation *op) {
    forEachFlow(op, [&](OpOperand &from, Value to) {
      sources[to].push_back(from.get());
    });
    for (OpOperand &use : op->getOpOperands()) {
      if (holdsBuffer(use.get())) {
        visitPlace(use);
        visitUser(use);
      }
    }
  });
  for (size_t i = 0; i < escaping.size(); ++i)
    escaping.insert_range(sources.lookup(escaping[i]));
  for (size_t i = 0; i < straying.size(); ++i)
    if (!isFunctionArgument(straying[i]))
      straying.insert_range(sources.lookup(straying[i]));

  DenseSet<Value> kept(escaping.begin(), escaping.end());
  kept.insert_range(straying);
  return kept;
}

bool KeptMemRefs::contains(bufferization::ToBufferOp op) {
  if (!kept)
    kept = EscapeFinder(functions).run(module);
  return kept->contains(op);
}

Operation *bufferize::findLastReader(bufferization::ToBufferOp op) {
  Operation *last = op;
  auto task = op->getParentOfType<TaskOpInterface>();
  bool staysInBlock = visitUsesOfViews(op, [&](OpOperand &use) {
    Operation *user = op->getBlock()->findAncestorOpInBlock(*use.getOwner());
    if (user && last->isBeforeInBlock(user))
      last = user;
    return user && !isHandedOn(use) &&
           llvm::none_of(use.getOwner()->getResults(), holdsTensor) &&
           use.getOwner()->getParentOfType<TaskOpInterface>() == task;
  });
  return staysInBlock ? last : nullptr;
}

//===----------------------------------------------------------------------===//
// Tensors from memrefs
//===----------------------------------------------------------------------===//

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
  // For memory from another function, `restrict` has to be taken at its word.
  if (op ? !isa<CallOpInterface>(op) &&
               !hasEffect<MemoryEffects::Allocate>(op, root)
         : !isFunctionArgument(root))
    return std::nullopt;
  bool seesAll = visitUsesOfViews(root, [&](OpOperand &use) {
    if (!onlyReads(use))
      writers.push_back(use.getOwner());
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
    return !sibling || !sibling->isBeforeInBlock(op) || loops.isInLoop(op);
  });
}
