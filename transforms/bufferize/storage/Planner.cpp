// The storage decisions for single ops and for the function as a whole.

#include "Planner.h"

#include "Branches.h"
#include "Calls.h"
#include "Loops.h"
#include "braid/transforms/bufferize/ir/Buffers.h"
#include "braid/transforms/support/Completion.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "llvm/Support/Debug.h"
#include "llvm/Support/SaveAndRestore.h"

#define DEBUG_TYPE "braid-bufferize"

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::braid::bufferize;

/// Each round learns of sharing that takes one more iteration to appear.
static constexpr unsigned maxRounds = 6;

namespace {
class Planner : CarryPlanner {
public:
  Planner(Function &function, Functions &functions, const Families &families,
          const Lifetimes &lifetimes, Conventions &conventions,
          LoopSharing &sharing)
      : CarryPlanner(lifetimes, families), function(function),
        functions(functions), conventions(conventions), sharing(sharing) {}

  FailureOr<StoragePlan> run();

private:
  void visit(Operation *op) override;
  void visitAllocation(AllocOp op, MemRefType type);
  void visitGive(Operation *op);
  void visitOther(Operation *op);

  Value findOverwrittenInput(AllocOp op, MemRefType type);
  void adopt(Value value, MemRefType type);

  Function &function;
  Functions &functions;
  Conventions &conventions;
  LoopSharing &sharing;
  Completion completion;
  /// By the op after which the tasks have ended.
  DenseMap<Operation *, Loan> loans;

  SmallVector<std::pair<unsigned, Group *>> gives;
  bool hasError = false;
};
} // namespace

void Planner::visit(Operation *op) {
  auto getType = [&] {
    return families.getHandleType(*families.lookup(op->getResult(0)));
  };
  if (isa<TakeOp>(op)) {
    adopt(op->getResult(0), getType());
  } else if (isa<GiveOp>(op)) {
    visitGive(op);
  } else if (auto alloc = dyn_cast<AllocOp>(op); alloc && !isTaken(alloc)) {
    visitAllocation(alloc, getType());
  } else if (Function *callee = functions.getInternalCallee(op)) {
    planCall(*this, cast<CallOpInterface>(op), conventions.at(callee->op));
  } else if (Operation *end = completion.findTaskEnd(op)) {
    Loan loan = planTask(*this, cast<TaskOpInterface>(op), end);
    llvm::append_range(loans[end].groups, loan.groups);
    llvm::append_range(loans[end].spares, loan.spares);
  } else if (std::optional<ControlFlow> flow = ControlFlow::match(op)) {
    flow->isLoop() ? planLoop(*this, *flow, sharing) : planBranch(*this, *flow);
  } else {
    visitOther(op);
    if (isa<AwaitOpInterface>(op) && wholes.contains(op->getOperand(0)))
      wholes.try_emplace(op->getResult(0), Whole(wholes.at(op->getOperand(0))));
  }

  auto loan = loans.find(op);
  if (loan == loans.end())
    return;
  cursor = op->getNextNode();
  for (HandleId spare : loan->second.spares)
    putSpare(*scope, spare, cursor);
  for (Group *group : loan->second.groups)
    drop(group);
}

void Planner::adopt(Value value, MemRefType type) {
  HandleId handle = makeHandle(type, scope->depth, value);
  wholes[value] = {handle, std::nullopt};
  define(value, makeGroup(handle));
  getGroup(value)->isExact = true;
}

/// An elementwise op can write over an input that it is the last to read.
Value Planner::findOverwrittenInput(AllocOp op, MemRefType type) {
  Operation *user = op->getNextNode();
  for (Value input : getOverwritableInputs(op)) {
    Group *group = getGroup(input);
    if (group && group->users == 1 && group->bases.empty() &&
        group->handles.size() == 1 &&
        plan.handles[group->handles[0]].type == type && diesAt(input, user) &&
        !lifetimes.isCapturedBy(input, user) &&
        (group->isExact || scope->borrow || type.hasStaticShape()))
      return input;
  }
  return nullptr;
}

void Planner::visitAllocation(AllocOp op, MemRefType type) {
  if (!op.getType().getLayout().isIdentity())
    return adopt(op, type);

  HandleId spare;
  Value input = findOverwrittenInput(op, type);
  if (input) {
    LLVM_DEBUG(llvm::dbgs()
               << "the result at " << op.getLoc() << " takes over an input\n");
    Group *group = getGroup(input);
    spare = group->handles[0];
    killKeepingHandles(input);
    if (group->isExact && !type.hasStaticShape()) {
      plan.steps.push_back({op, step::Overwrite{input}});
      define(op, makeGroup(spare));
      getGroup(op)->isExact = true;
      return;
    }
  } else if (scope->borrow) {
    spare = takeSpare(*scope, type, op);
  } else {
    return adopt(op, type);
  }
  HandleId handle = type.hasStaticShape()
                        ? spare
                        : makeHandle(type, scope->depth, nullptr, spare);
  plan.steps.push_back({op, step::Reuse{spare, handle, input}});
  wholes[op] = {handle, std::nullopt};
  define(op, makeGroup(handle));
  getGroup(op)->isExact = true;
}

void Planner::visitGive(Operation *op) {
  Value value = op->getOperand(0);
  Group *group = getGroup(value);
  // A task value cannot be tested without waiting for it.
  bool mayMove =
      group && group->users == 1 && diesAt(value, op) &&
      (isTaskValue(value)
           ? value.getType() == op->getResult(0).getType() &&
                 value.getDefiningOp<TakeOp>()
           : isSafeCast(value.getType(), op->getResult(0).getType()));
  if (!mayMove)
    return plan.steps.push_back({op, step::Give{noHandle, false}});

  EdgeState state = takeEdge(op, value, value);
  Bundle bundle = makeBundles(value, llvm::IntEqClasses(1)).front();
  Handles handles = pack(state, bundle);
  Group *given = makeGroup();
  given->mayBorrow =
      !flowInto(given, state, bundle).empty() || given->mayBorrow;
  gives.emplace_back(plan.steps.size(), given);
  plan.steps.push_back(
      {op, step::Give{handles.empty() ? noHandle : handles[0], false}});
}

/// Its regions may run at once, so each frees what it allocates.
void Planner::visitOther(Operation *op) {
  for (Region &region : op->getRegions()) {
    for (Block &block : region) {
      if (!block.mightHaveTerminator()) {
        for (Operation *wrapped : getWrappedOps(block))
          visitOther(wrapped);
        continue;
      }
      Scope inner{scope->depth + 1};
      llvm::SaveAndRestore entered(scope, &inner);
      walk(block);
      Operation *terminator = block.getTerminator();
      visitOther(terminator);
      for (Value value : getDyingAt(terminator)) {
        // A tensor goes on to where nothing can follow it. What the others may
        // pass on of their own has been given, or is kept.
        bool isTensor = isHidden(op) || isHidden(terminator);
        if (isTensor || isa<scf::ExecuteRegionOp, TaskOpInterface>(op)) {
          killAtExit(value, /*frees=*/!isTensor);
          continue;
        }
        if (getGroup(value)->users == 1 && op != function.op) {
          terminator->emitOpError("passes on a buffer that then cannot be "
                                  "freed, as the control flow of '")
              << op->getName() << "' is unknown";
          hasError = true;
        }
        kill(value);
      }
    }
  }

  for (OpResult result : op->getResults()) {
    SmallVector<Group *> viewed = llvm::map_to_vector(
        getViewedValues(result), [&](Value value) { return getGroup(value); });
    // A callee may also return memory of its own.
    if (isa<CallOpInterface, HiddenOp>(op) &&
        llvm::any_of(viewed, [](Group *group) { return group; }))
      viewed.push_back(nullptr);
    if (!viewed.empty())
      define(result,
             llvm::all_equal(viewed) ? viewed[0] : makeGroup({}, viewed));
  }
}

FailureOr<StoragePlan> Planner::run() {
  Scope outside{0};
  scope = &outside;
  if (function.isInternal) {
    conventions[function.op] = planInternalBody(*this, function);
  } else {
    visitOther(function.op);
    confirmValueSlots();
    propagateBorrowing();
  }
  for (auto [index, group] : gives)
    std::get<step::Give>(plan.steps[index].action).isUnsure = group->mayBorrow;
  if (hasError)
    return failure();
  return std::move(plan);
}

FailureOr<StoragePlan> bufferize::planStorage(Function &function,
                                              Functions &functions,
                                              const Families &families,
                                              Conventions &conventions) {
  Lifetimes lifetimes(function.op, [&](OpOperand &operand) {
    return holdsBuffer(operand.get()) && families.lookup(operand.get());
  });
  LoopSharing sharing;
  for (unsigned round = 1;; ++round) {
    sharing.hasChanged = false;
    sharing.assumesWorst = round == maxRounds;
    FailureOr<StoragePlan> plan =
        Planner(function, functions, families, lifetimes, conventions, sharing)
            .run();
    assert((!sharing.assumesWorst || !sharing.hasChanged) &&
           "nothing is worse");
    if (failed(plan) || !sharing.hasChanged)
      return plan;
    LLVM_DEBUG(llvm::dbgs() << "a loop of @" << function.op.getName()
                            << " shares more than assumed\n");
  }
}
