// Which of the program's memrefs the bufferizer can free: those of which it
// sees every use, and that the program does not free itself.

#include "Steps.h"

#include "braid/transforms/bufferize/analysis/MemRefs.h"
#include "braid/transforms/bufferize/ir/Buffers.h"
#include "braid/transforms/support/Completion.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Async/IR/Async.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::braid::bufferize;

namespace {
/// Why a memref is not the bufferizer's to free, as bits.
enum Escape : unsigned {
  /// The program frees it, or keeps it where no value shows it.
  Lost = 1,
  /// It is in use beyond its block, which is no concern of a caller's.
  LeavesBlock = 2,
  /// It goes to code that does not say what it does. Such code only borrows a
  /// `to_buffer`, but may have been meant to keep an allocation.
  Opaque = 4,
};

/// What a memref result of a function may be.
struct Returned {
  /// An allocation that nothing else sees.
  bool mayBeNew = false;
  /// Neither that nor one of `arguments`.
  bool mayBeOther = false;
  /// It may lie in the same allocation as an earlier result.
  bool isShared = false;
  SmallVector<unsigned, 1> arguments = {};

  bool isNew() const { return !mayBeOther && arguments.empty(); }
};

/// Follows memrefs backwards, from where they escape to where they came from.
class EscapeAnalysis {
public:
  explicit EscapeAnalysis(Functions &functions) : functions(functions) {}

  /// Callees must come first.
  void analyze(Function &function);
  void markOwners();

private:
  enum class Link { Local, Argument, Result };
  void connect(Value from, Value to, Link link = Link::Local);
  void escape(Value value, unsigned how);
  bool isKept(Value source) const;

  void visitPlace(OpOperand &use);
  void visitUser(OpOperand &use);
  void visitCall(CallOpInterface call, Function &callee);
  void visitResults(Function &function);
  Returned traceResult(Function &function, ArrayRef<Operation *> exits,
                       unsigned index, DenseSet<Value> &earlierRoots);
  const Returned *findSummary(Value callResult);

  Functions &functions;
  Completion completion;
  DenseMap<Value, SmallVector<std::pair<Value, Link>, 2>> sources;
  DenseMap<Value, unsigned> escapes;
  DenseMap<Operation *, SmallVector<Returned, 1>> summaries;
  /// What the bufferizer frees unless it escapes, and what a function gives.
  SmallVector<Value> candidates;
  SmallVector<OpOperand *> given;
};
} // namespace

void EscapeAnalysis::escape(Value value, unsigned how) {
  for (SmallVector<std::pair<Value, unsigned>> pending{{value, how}};
       !pending.empty();) {
    auto [next, bits] = pending.pop_back_val();
    if ((escapes.lookup(next) & bits) == bits)
      continue;
    escapes[next] |= bits;
    for (auto [source, link] : sources.lookup(next))
      pending.emplace_back(source,
                           link == Link::Argument ? bits & ~LeavesBlock : bits);
  }
}

void EscapeAnalysis::connect(Value from, Value to, Link link) {
  sources[to].emplace_back(from, link);
  unsigned bits = escapes.lookup(to);
  escape(from, link == Link::Argument ? bits & ~LeavesBlock : bits);
}

bool EscapeAnalysis::isKept(Value source) const {
  unsigned bits = escapes.lookup(source);
  return source.getDefiningOp<bufferization::ToBufferOp>() ? bits & ~Opaque
                                                           : bits;
}

void EscapeAnalysis::visitPlace(OpOperand &use) {
  Value value = use.get(), root = getViewRoot(value);
  for (Operation *op = use.getOwner();; op = op->getParentOp()) {
    // A GPU op that nothing waits for gets a wait if it reads a `to_buffer`.
    if (isa<TaskOpInterface>(op)
            ? !completion.findEnd(op)
            : isAsynchronous(op) &&
                  !completion.findEndWithin(op, root.getParentRegion()) &&
                  (isa<async::CallOp>(op) ||
                   !root.getDefiningOp<bufferization::ToBufferOp>()))
      escape(value, Lost);
    if (op != use.getOwner() && !isAsynchronous(op) && !declaresEffects(op) &&
        !ControlFlow::match(op))
      escape(value, Opaque);
    if (op->getParentRegion() == value.getParentRegion() &&
        (op->getBlock() != value.getParentBlock() ||
         (op != use.getOwner() && op->hasTrait<OpTrait::IsTerminator>())))
      escape(value, LeavesBlock);
    if (op->getParentRegion() == value.getParentRegion())
      return;
  }
}

/// Such a view cannot stand for its allocation: its address or its count of
/// elements is another.
static bool isReinterpreted(Operation *view, Value source) {
  return isa<memref::MemorySpaceCastOp, memref::ViewOp,
             UnrealizedConversionCastOp>(view)
             ? !isSignCast(view)
             : getElementTypeOrSelf(source) !=
                   getElementTypeOrSelf(view->getResult(0));
}

void EscapeAnalysis::visitUser(OpOperand &use) {
  Value value = use.get();
  Operation *user = use.getOwner();
  Function *callee = functions.getCallee(user);
  auto isAlias = [&](Value result) {
    return holdsBuffer(result) &&
           !hasEffect<MemoryEffects::Allocate>(user, result);
  };
  if (isTaskValue(value)) {
    if (!isa<AwaitOpInterface, TaskOpInterface, async::AddToGroupOp>(user))
      escape(value, Lost);
  } else if (auto branch = dyn_cast<BranchOpInterface>(user)) {
    escape(value, LeavesBlock);
    if (auto target = branch.getSuccessorBlockArgument(use.getOperandNumber()))
      connect(value, *target);
  } else if (user->hasTrait<OpTrait::IsTerminator>()) {
    Operation *parent = user->getParentOp();
    if (isa<FunctionOpInterface>(parent)
            ? !user->hasTrait<OpTrait::ReturnLike>() ||
                  isa<async::FuncOp>(parent)
            : !ControlFlow::match(parent) && !completion.findTaskEnd(parent))
      escape(value, Lost);
  } else if (callee && !callee->op.isExternal()) {
    if (unsigned index = getArgumentNumber(use);
        index < callee->op.getNumArguments())
      connect(value, callee->op.getArgument(index), Link::Argument);
  } else if (onlyViews(user)) {
    auto view = dyn_cast<ViewLikeOpInterface>(user);
    if (view && view.getViewSource() != value)
      return;
    connect(value, user->getResult(0));
    auto staysPut = [](OpOperand &later) {
      return !isHandedOn(later) &&
             !isa<arith::SelectOp, bufferization::ToTensorOp, CallOpInterface>(
                 later.getOwner());
    };
    if (isReinterpreted(user, value) &&
        !visitUsesOfViews(user->getResult(0), staysPut))
      escape(value, Lost);
  } else if (ControlFlow::match(user)) {
    // Its edges have been connected.
  } else if (isa<gpu::AsyncOpInterface>(user)) {
    if (isa<gpu::DeallocOp>(user) || keepsBuffers(user))
      escape(value, Lost);
  } else if (hides(use) || hasEffect<MemoryEffects::Free>(user, value) ||
             isa<bufferization::DeallocOp, memref::ReallocOp>(user) ||
             llvm::any_of(user->getResults(), isAlias)) {
    escape(value, Lost);
  } else if (callee ? !borrowsArgument(callee->op, getArgumentNumber(use))
                    : !declaresEffects(user)) {
    escape(value, Opaque);
  }
}

/// Null unless the callee is known, and has been analyzed.
const Returned *EscapeAnalysis::findSummary(Value callResult) {
  Operation *call = callResult.getDefiningOp();
  Function *callee = call ? functions.getCallee(call) : nullptr;
  auto found = callee ? summaries.find(callee->op) : summaries.end();
  return found == summaries.end() || isTaskValue(callResult)
             ? nullptr
             : &found->second[cast<OpResult>(callResult).getResultNumber()];
}

void EscapeAnalysis::visitCall(CallOpInterface call, Function &callee) {
  for (OpResult result :
       llvm::make_filter_range(call->getResults(), holdsBuffer)) {
    const Returned *summary = findSummary(result);
    for (auto [index, operand] : llvm::enumerate(call.getArgOperands()))
      if (holdsBuffer(operand) && summary &&
          llvm::is_contained(summary->arguments, index))
        connect(operand, result);
    if (callee.isInternal)
      connect(callee.op.front().getTerminator()->getOperand(
                  result.getResultNumber()),
              result, Link::Result);
    else if (!isTaskValue(result))
      candidates.push_back(result);
  }
}

Returned EscapeAnalysis::traceResult(Function &function,
                                     ArrayRef<Operation *> exits,
                                     unsigned index,
                                     DenseSet<Value> &earlierRoots) {
  Returned returned;
  SetVector<Value> values;
  for (Operation *exit : exits)
    values.insert(exit->getOperand(index));
  for (size_t i = 0; i < values.size(); ++i) {
    Value value = values[i];
    Operation *op = value.getDefiningOp();
    if (isFunctionArgument(value)) {
      returned.arguments.push_back(cast<BlockArgument>(value).getArgNumber());
      continue;
    }
    bool isRoot = true;
    for (auto [source, link] : sources.lookup(value))
      if (link == Link::Local) {
        values.insert(source);
        isRoot = false;
      }
    // An empty buffer stands for poison.
    if (auto stack = dyn_cast_or_null<memref::AllocaOp>(op);
        stack && llvm::is_contained(stack.getType().getShape(), 0))
      continue;
    Function *callee = op ? functions.getCallee(op) : nullptr;
    if (const Returned *summary = findSummary(value)) {
      // Only an internal function can say which of the two it has returned.
      returned.mayBeOther |=
          summary->mayBeOther ||
          (summary->mayBeNew && !summary->isNew() && !callee->isInternal);
      returned.mayBeNew |= summary->mayBeNew;
    } else if (callee == &function) {
      returned.mayBeOther |= cast<OpResult>(value).getResultNumber() != index;
    } else if (isRoot) {
      (op && isMemRefSource(op) ? returned.mayBeNew : returned.mayBeOther) =
          true;
    }
    if (isRoot) {
      returned.mayBeOther |= isKept(value);
      returned.isShared |= !earlierRoots.insert(value).second;
    }
  }
  return returned;
}

void EscapeAnalysis::visitResults(Function &function) {
  FunctionOpInterface op = function.op;
  SmallVector<Operation *> exits;
  bool canGive = true;
  for (Block &block : op.getFunctionBody()) {
    Operation *last = block.empty() ? nullptr : &block.back();
    if (last && last->hasTrait<OpTrait::ReturnLike>() &&
        last->getOperandTypes() == op.getResultTypes())
      exits.push_back(last);
    else
      canGive &= last && (last->getNumSuccessors() || !last->getNumOperands());
  }

  SmallVector<Returned, 1> results(op.getNumResults());
  DenseSet<Value> roots;
  for (auto [index, type] : llvm::enumerate(op.getResultTypes())) {
    if (!isa<BaseMemRefType>(type))
      continue;
    results[index] = traceResult(function, exits, index, roots);
    canGive &= !results[index].isShared;
  }
  for (auto [index, type] : llvm::enumerate(op.getResultTypes())) {
    if (!isa<BaseMemRefType>(type))
      continue;
    auto ranked = dyn_cast<MemRefType>(type);
    results[index].mayBeOther |=
        !canGive || !ranked || !ranked.getLayout().isIdentity();
    for (Operation *exit :
         function.isInternal ? ArrayRef<Operation *>() : exits) {
      if (results[index].isNew())
        given.push_back(&exit->getOpOperand(index));
      else
        escape(exit->getOperand(index), LeavesBlock);
    }
  }
  summaries[op] = std::move(results);
}

void EscapeAnalysis::analyze(Function &function) {
  SmallVector<Value> recursiveResults;
  function.op->walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (op != function.op && isa<FunctionOpInterface>(op))
      return WalkResult::skip();
    forEachFlow(op, [&](OpOperand &from, Value to) {
      if (!holdsBuffer(to))
        return;
      connect(from.get(), to);
      // The address of poison cannot be compared.
      if (from.get().getDefiningOp<ub::PoisonOp>() ||
          (isTaskValue(to) && !isa<TaskOpInterface>(op)))
        escape(to, Lost);
    });
    for (OpOperand &use : op->getOpOperands()) {
      if (holdsBuffer(use.get())) {
        visitPlace(use);
        visitUser(use);
      }
    }
    if (Function *callee = functions.getCallee(op);
        callee && !callee->op.isExternal()) {
      visitCall(cast<CallOpInterface>(op), *callee);
      if (!summaries.contains(callee->op))
        llvm::append_range(
            recursiveResults,
            llvm::make_filter_range(op->getResults(), holdsBuffer));
    } else if (isMemRefSource(op) && op->getBlock()->mightHaveTerminator()) {
      candidates.push_back(op->getResult(0));
      // It must not reach the hook that frees.
      if (functions.getOptions().hasOwnAllocator() &&
          !isa<bufferization::ToBufferOp>(op))
        escape(op->getResult(0), Lost);
    }
    return WalkResult::advance();
  });

  // Within a cycle, a result that is not new may be any argument. What is lost
  // by that may in turn be a result.
  size_t numGiven = given.size();
  for (bool isLosing = true; std::exchange(isLosing, false);) {
    given.truncate(numGiven);
    visitResults(function);
    for (Value result : recursiveResults)
      if (const Returned *summary = findSummary(result);
          !summary || !summary->isNew())
        for (Value operand : result.getDefiningOp()->getOperands())
          if (holdsBuffer(operand) && !(escapes.lookup(operand) & Lost)) {
            escape(operand, Lost);
            isLosing = true;
          }
  }
}

void EscapeAnalysis::markOwners() {
  auto addWork = [&](Operation *op) {
    functions.lookup(op->getParentOfType<FunctionOpInterface>())->hasWork =
        true;
  };
  SmallVector<Value> taken, kept;
  for (Value value : candidates) {
    const Returned *summary = findSummary(value);
    if (value.getDefiningOp<bufferization::ToBufferOp>()) {
      if (isKept(value))
        kept.push_back(value);
    } else if (!isKept(value) && (!summary || summary->isNew())) {
      taken.push_back(value);
    }
  }
  for (OpOperand *result : given) {
    wrapUse<GiveOp>(*result, {Reason::Result});
    addWork(result->getOwner());
  }
  for (Value value : kept)
    wrapDefinition<GiveOp>(value, {Reason::KeptMemRef});
  for (Value value : taken)
    addWork(take(value));
}

void bufferize::assignMemRefs(Functions &functions) {
  EscapeAnalysis analysis(functions);
  for (Function &function : functions)
    if (!function.op.isExternal())
      analysis.analyze(function);
  analysis.markOwners();
}
