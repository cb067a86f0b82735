// Builds the graph, and carries what each use does back to the definitions.

#include "Flow.h"

#include "braid/transforms/support/ControlFlow.h"
#include "braid/transforms/support/MemRefUses.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Async/IR/Async.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/UB/IR/UBOps.h"

#include <queue>

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::braid::plan_memory;

bool Uses::include(const Uses &other) {
  bool grows = other.carriedFrom < carriedFrom || other.results.test(results);
  carriedFrom = std::min(carriedFrom, other.carriedFrom);
  results |= other.results;
  grows |= accessed.include(other.accessed);
  grows |= freed.include(other.freed);
  grows |= obstacle.include(other.obstacle);
  grows |= untracked.include(other.untracked);
  grows |= addressed.include(other.addressed);
  return grows;
}

Flow::Flow(FunctionOpInterface function, GetCallee getCallee)
    : function(function), timeline(function) {
  for (Operation *op : timeline.getOps())
    visit(op, isa<CallOpInterface>(op) ? getCallee(op) : nullptr);
  propagate();
  mayBePoison = findAliases(poisons);
}

unsigned Flow::getId(Value value) {
  auto [entry, isNew] = ids.try_emplace(value, nodes.size());
  if (isNew)
    nodes.push_back({value});
  return entry->second;
}

void Flow::note(Value value, const Uses &uses) {
  unsigned id = getId(value);
  nodes[id].uses.include(uses);
}

void Flow::connect(Value from, Value to) {
  unsigned source = getId(from), target = getId(to);
  nodes[source].successors.push_back(target);
  nodes[target].predecessors.push_back(source);
  connected.insert(to);
}

/// What enters a loop or goes around it is in use for all of it.
void Flow::handOn(OpOperand &from, Value to) {
  if (!holdsBuffer(to))
    return;
  connect(from.get(), to);
  targets[&from].push_back(to);
  auto argument = dyn_cast<BlockArgument>(to);
  if (!argument)
    return;
  Operation *user = from.getOwner(),
            *parent = argument.getOwner()->getParentOp();
  Uses uses;
  if (user->getNumSuccessors()) {
    uses.accessed = timeline.getCycle(argument.getOwner());
    uses.carriedFrom = uses.accessed.begin;
  } else if (!isa<TaskOpInterface>(parent) &&
             argument.getParentRegion()->getRegionNumber() == 0) {
    uses.accessed = timeline.get(parent);
    if (user != parent)
      uses.carriedFrom = uses.accessed.begin;
  }
  note(from.get(), uses);
}

void Flow::visit(Operation *op, const Flow *callee) {
  bool isFlow =
      forEachFlow(op, [&](OpOperand &from, Value to) { handOn(from, to); });
  auto branch = dyn_cast<BranchOpInterface>(op);
  Operation *parent = op->getParentOp();
  for (OpOperand &use : op->getOpOperands()) {
    if (!holdsBuffer(use.get()))
      continue;
    unsigned number = use.getOperandNumber();
    if (auto target =
            branch ? branch.getSuccessorBlockArgument(number) : std::nullopt)
      handOn(use, *target);
    else if (isa<scf::YieldOp>(op) && isa<scf::ExecuteRegionOp>(parent) &&
             !targets.contains(&use))
      handOn(use, parent->getResult(number));
    visitUse(use, callee);
  }

  if (isa<memref::AllocOp>(op))
    allocations.push_back(op);
  if (callee)
    calls.push_back(op);
  bool isKnown = isFlow || callee ||
                 isa<memref::AllocOp, memref::AllocaOp, memref::GetGlobalOp,
                     scf::ExecuteRegionOp, ub::PoisonOp>(op);
  for (Value result : llvm::make_filter_range(op->getResults(), holdsBuffer)) {
    getId(result);
    if (isa<ub::PoisonOp>(op))
      poisons.push_back(result);
    if (!isKnown && !connected.contains(result))
      foreign.push_back(result);
  }
  for (Region &region : op->getRegions())
    for (Value argument :
         llvm::make_filter_range(region.getArguments(), holdsBuffer)) {
      getId(argument);
      if (!isFlow)
        foreign.push_back(argument);
    }
  for (BlockOperand &edge : op->getBlockOperands())
    for (BlockArgument argument : edge.get()->getArguments())
      if (holdsBuffer(argument) &&
          (!branch || branch.getSuccessorOperands(edge.getOperandNumber())
                          .isOperandProduced(argument.getArgNumber()))) {
        getId(argument);
        foreign.push_back(argument);
      }
}

/// Whether the first result of `op` is its operand `use` under another name.
static bool isViewOf(OpOperand &use) {
  Operation *op = use.getOwner();
  // An address in one space says nothing of those in another.
  if (isa<memref::MemorySpaceCastOp>(op))
    return false;
  if (auto view = dyn_cast<ViewLikeOpInterface>(op))
    return view.getViewSource() == use.get() && holdsBuffer(op->getResult(0));
  return isa<memref::ExtractStridedMetadataOp>(op) || onlyViews(op);
}

void Flow::visitUse(OpOperand &use, const Flow *callee) {
  Operation *user = use.getOwner();
  Uses uses;
  std::optional<Span> span = timeline.getUse(user, use.get());
  if (isa<memref::DeallocOp>(user)) {
    frees.push_back(user);
    uses.freed = span.value_or(timeline.get(user));
    if (!span)
      uses.obstacle = {Obstacle::Unfinished, user};
    return note(use.get(), uses);
  }
  if (!span)
    uses.untracked = {Obstacle::Unfinished, user};
  // Such a region may run at any later time.
  for (Operation *op = user;
       op->getParentRegion() != use.get().getParentRegion();)
    if (op = op->getParentOp(); !declaresEffects(op) && !isAsynchronous(op) &&
                                !ControlFlow::match(op) &&
                                !isa<scf::ExecuteRegionOp>(op))
      uses.untracked.include({Obstacle::Escapes, op});

  bool isView = !targets.contains(&use) && isViewOf(use);
  if (isView)
    connect(use.get(), user->getResult(0));
  else if (!targets.contains(&use))
    visitUser(use, callee, uses);
  // A new name alone touches no memory, but its own uses know nothing of the
  // loops and tasks around it.
  bool isRenamed = isView || targets.contains(&use);
  if (span && (!isRenamed || !timeline.get(user).contains(*span)))
    uses.accessed.include(*span);
  note(use.get(), uses);
}

/// Upstream's deallocation lists addresses in a new buffer, to choose what to
/// free.
static bool listsAddress(Operation *user) {
  auto store = dyn_cast<memref::StoreOp>(user);
  return store && isa_and_present<memref::AllocOp, memref::AllocaOp>(
                      store.getMemRef().getDefiningOp());
}

/// Whether `op` is done with its memrefs when it is complete.
static bool onlyBorrows(OpOperand &use) {
  Operation *op = use.getOwner();
  auto isAlias = [&](Value result) {
    return holdsBuffer(result) &&
           !hasEffect<MemoryEffects::Allocate>(op, result);
  };
  if (isTaskValue(use.get()) || op->hasTrait<OpTrait::IsTerminator>() ||
      isa<bufferization::ToTensorOp>(op) ||
      (!isa<ViewLikeOpInterface>(op) &&
       llvm::any_of(op->getResults(), isAlias)) ||
      isa<memref::MemorySpaceCastOp>(op))
    return false;
  if (isa<gpu::AsyncOpInterface>(op))
    return !keepsBuffers(op);
  for (Region &region : op->getRegions())
    if (llvm::any_of(region.getArguments(), holdsBuffer))
      return false;
  return declaresEffects(op) && !hides(use);
}

void Flow::visitUser(OpOperand &use, const Flow *callee, Uses &uses) {
  Operation *user = use.getOwner();
  if (callee)
    return visitArgument(use, *callee, uses);
  if (user->getParentOp() == function &&
      user->hasTrait<OpTrait::ReturnLike>() &&
      user->getOperandTypes() == function.getResultTypes()) {
    uses.results.resize(function.getNumResults());
    uses.results.set(use.getOperandNumber());
  } else if (hasEffect<MemoryEffects::Free>(user, use.get()) ||
             isa<bufferization::DeallocOp, gpu::DeallocOp, gpu::HostRegisterOp,
                 memref::ReallocOp>(user)) {
    uses.obstacle = {Obstacle::FreedElsewhere, user};
  } else if (isa<memref::ExtractAlignedPointerAsIndexOp>(user)) {
    // Until it is compared, no other buffer may have the address.
    for (Operation *reader : user->getUsers()) {
      std::optional<Span> span = timeline.getUse(reader, use.get());
      if (span && isa<arith::CmpIOp>(reader))
        uses.accessed.include(*span);
      else
        (listsAddress(reader) ? uses.addressed : uses.untracked)
            .include({Obstacle::Escapes, user});
    }
  } else if (!onlyBorrows(use) && !isa<async::AddToGroupOp>(user)) {
    uses.untracked.include({Obstacle::Escapes, user});
  }
}

void Flow::visitArgument(OpOperand &use, const Flow &callee, Uses &uses) {
  auto call = cast<CallOpInterface>(use.getOwner());
  FunctionOpInterface op = callee.function;
  unsigned index = getArgumentNumber(use);
  if (op.isExternal() || index >= op.getArguments().size()) {
    if (!borrowsArgument(op, index) ||
        llvm::any_of(call->getResults(), holdsBuffer))
      uses.untracked.include({Obstacle::Escapes, call});
    return;
  }
  const Uses &inner = callee.getUses(op.getArgument(index));
  uses.obstacle = inner.freed.isEmpty()
                      ? inner.obstacle
                      : Obstacle{Obstacle::FreedElsewhere, call};
  uses.untracked.include(inner.untracked);
  uses.addressed = inner.addressed;
  for (unsigned result : inner.results.set_bits())
    connect(use.get(), call->getResult(result));
}

/// Later values come first, so only a loop makes a value come up again.
void Flow::propagate() {
  std::priority_queue<unsigned> pending;
  BitVector isPending(nodes.size(), true);
  for (unsigned id : llvm::seq<unsigned>(nodes.size()))
    pending.push(id);
  while (!pending.empty()) {
    unsigned id = pending.top();
    pending.pop();
    isPending.reset(id);
    for (unsigned source : nodes[id].predecessors)
      if (nodes[source].uses.include(nodes[id].uses) && !isPending[source]) {
        isPending.set(source);
        pending.push(source);
      }
  }
}
