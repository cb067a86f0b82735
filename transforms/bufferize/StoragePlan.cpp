#include "StoragePlan.h"

#include "Buffers.h"
#include "Carries.h"
#include "mlir/Dialect/Linalg/IR/LinalgInterfaces.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::braid::bufferize;

/// Each round learns of sharing that takes one more iteration to appear.
static constexpr unsigned maxRounds = 6;

namespace {
/// Which carried values of each loop may lie in one allocation. A back edge can
/// show that the head was too hopeful, and then planning starts over.
struct LoopSharing {
  DenseMap<Operation *, llvm::IntEqClasses> classes;
  bool hasChanged = false;
  /// Assume that all of a family share, which no back edge can refute.
  bool assumesWorst = false;
};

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
  void visitAllocation(memref::AllocOp op, MemRefType type);
  void visitGive(Operation *op);
  void visitCall(CallOpInterface call, const Convention &convention);
  void visitOther(Operation *op);
  void visitBranch(ControlFlow flow);
  void visitLoop(ControlFlow flow);
  void visitTask(TaskOpInterface task);
  void visitInternalBody();

  Value findOverwritableInput(memref::AllocOp op, MemRefType type);
  void adopt(Value value, MemRefType type);

  Function &function;
  Functions &functions;
  Conventions &conventions;
  LoopSharing &sharing;
  TaskEnds taskEnds;

  /// What a task has in use until the op after which it has ended.
  struct Loan {
    SmallVector<Group *> groups;
    Handles spares;
  };
  DenseMap<Operation *, Loan> loans;

  SmallVector<std::pair<unsigned, Group *>> gives;
  bool hasError = false;
};
} // namespace

//===----------------------------------------------------------------------===//
// Single ops
//===----------------------------------------------------------------------===//

void Planner::visit(Operation *op) {
  Marker marker = getMarker(op);
  auto alloc = dyn_cast<memref::AllocOp>(op);
  auto getType = [&] {
    return families.getHandleType(*families.lookup(op->getResult(0)));
  };
  if (marker == Marker::Take) {
    plan.steps.push_back({op, step::Take{}});
    adopt(op->getResult(0), getType());
  } else if (marker == Marker::Give) {
    visitGive(op);
  } else if (alloc && getNote(op) && !isTaken(alloc)) {
    visitAllocation(alloc, getType());
  } else if (Function *callee = functions.getInternalCallee(op)) {
    visitCall(cast<CallOpInterface>(op), conventions.at(callee->op));
  } else if (taskEnds.lookup(op)) {
    visitTask(cast<TaskOpInterface>(op));
  } else if (std::optional<ControlFlow> flow = ControlFlow::match(op)) {
    flow->isLoop() ? visitLoop(*flow) : visitBranch(*flow);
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
}

/// An elementwise op can write over an input that it is the last to read.
Value Planner::findOverwritableInput(memref::AllocOp op, MemRefType type) {
  auto user = dyn_cast<linalg::LinalgOp>(op->getNextNode());
  if (!user || user.getNumParallelLoops() != user.getNumLoops() ||
      !llvm::is_contained(user.getDpsInits(), op.getResult()) ||
      (!scope->borrow && !type.hasStaticShape()))
    return nullptr;
  auto isUsedElementwise = [&](Value value) {
    return llvm::all_of(user->getOpOperands(), [&](OpOperand &operand) {
      return operand.get() != value ||
             (user.getMatchingIndexingMap(&operand).isIdentity() &&
              user.isDpsInit(&operand) == (value == op));
    });
  };
  for (Value input : user.getDpsInputs()) {
    Group *group = getGroup(input);
    if (input.getType() == op.getType() && group && group->users == 1 &&
        group->pins.empty() && group->handles.size() == 1 &&
        plan.handles[group->handles[0]].type == type && diesAt(input, user) &&
        !lifetimes.isCapturedBy(input, user) && isUsedElementwise(input) &&
        isUsedElementwise(op))
      return input;
  }
  return nullptr;
}

void Planner::visitAllocation(memref::AllocOp op, MemRefType type) {
  if (!op.getType().getLayout().isIdentity())
    return adopt(op, type);

  HandleId spare;
  if (Value input = findOverwritableInput(op, type)) {
    spare = getGroup(input)->handles[0];
    killKeepingHandles(input);
  } else if (scope->borrow) {
    spare = takeSpare(*scope, type, op);
  } else {
    return adopt(op, type);
  }
  HandleId handle = type.hasStaticShape()
                        ? spare
                        : makeHandle(type, scope->depth, nullptr, spare);
  plan.steps.push_back({op, step::Reuse{spare, handle}});
  wholes[op] = {handle, std::nullopt};
  define(op, makeGroup(handle));
}

void Planner::visitGive(Operation *op) {
  Value value = op->getOperand(0);
  Group *group = getGroup(value);
  // A task value cannot be tested without waiting for it.
  bool mayMove =
      group && group->users == 1 && diesAt(value, op) &&
      (isTaskValue(value)
           ? value.getType() == op->getResult(0).getType() &&
                 getMarker(value.getDefiningOp()) == Marker::Take
           : isSafeCast(value.getType(), op->getResult(0).getType()));
  if (!mayMove)
    return plan.steps.push_back({op, step::Give{noHandle, false}});

  Arrival arrival = arrive(op, value, value);
  Bundle bundle = makeBundles(value, llvm::IntEqClasses(1)).front();
  Handles handles = pack(arrival, bundle);
  Group *given = makeGroup();
  given->mayBorrow =
      !inherit(given, arrival, bundle).empty() || given->mayBorrow;
  gives.emplace_back(plan.steps.size(), given);
  plan.steps.push_back(
      {op, step::Give{handles.empty() ? noHandle : handles[0], false}});
}

void Planner::visitCall(CallOpInterface call, const Convention &convention) {
  step::Call passed;
  for (MemRefType type : convention.parameters)
    passed.operands.push_back(takeSpare(*scope, type, call));

  Handles outputs;
  for (const Convention::Output &output : convention.outputs) {
    Value twin = output.twin ? call->getResult(*output.twin) : Value();
    outputs.push_back(output.parameter
                          ? passed.operands[*output.parameter]
                          : makeHandle(output.type, scope->depth, twin));
    if (twin)
      wholes[twin] = {outputs.back(), std::nullopt};
    else if (!output.parameter)
      passed.results.push_back(outputs.back());
  }
  plan.steps.push_back({call, passed});

  for (const Convention::Part &part : convention.parts) {
    Group *group =
        makeGroup({}, llvm::map_to_vector(part.arguments, [&](unsigned index) {
                    return getGroup(call.getArgOperands()[index]);
                  }));
    group->mayBorrow |= part.mayBorrow;
    for (unsigned index : part.outputs)
      group->handles.push_back(std::exchange(outputs[index], noHandle));
    for (unsigned index : part.results)
      define(call->getResult(index), group);
  }
  for (HandleId spare : outputs)
    if (spare != noHandle)
      putSpare(*scope, spare, call->getNextNode());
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
        if (getGroup(value)->users == 1) {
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
    if (!viewed.empty())
      define(result,
             llvm::all_equal(viewed) ? viewed[0] : makeGroup({}, viewed));
  }
}

//===----------------------------------------------------------------------===//
// Control flow
//===----------------------------------------------------------------------===//

void Planner::visitBranch(ControlFlow flow) {
  Operation *op = flow.op;
  Scope &outer = *scope;
  SmallVector<Value> handed = getDyingAt(op);
  SmallVector<Edge, 2> exits = flow.getExits();

  // What one branch borrows, the others have too.
  SmallVector<Scope, 2> scopes(exits.size(), Scope{outer.depth + 1});
  for (Scope &inner : outer.borrow ? scopes : MutableArrayRef<Scope>())
    inner.borrow = [&](MemRefType type) {
      HandleId spare = takeSpare(outer, type, op);
      for (Scope &other : scopes)
        if (&other != &inner)
          other.pool[type].push_back(spare);
      return spare;
    };

  SmallVector<Arrival, 2> arrivals;
  for (auto [index, exit] : llvm::enumerate(exits))
    arrivals.push_back(walkTo(scopes[index], flow.getBlock(index), exit,
                              op->getResults(), handed));
  for (const Landing &landing : land(op, arrivals, op->getResults()))
    bind(landing, &Carry::result, op->getResults(), landing.outside);
  for (unsigned spare : landSpares(op, arrivals))
    putSpare(outer, plan.carries[spare].result, op->getNextNode());
}

void Planner::visitLoop(ControlFlow flow) {
  Operation *op = flow.op;
  Scope &outer = *scope;
  ValueRange head = flow.getHead();
  SmallVector<Value> inits = getValues(flow.getEntry());
  bool isWhile = flow.kind == ControlFlow::While;
  unsigned depth = outer.depth + 1;

  // A family that the loop allocates nothing of keeps its handles outside.
  SmallVector<Group *> kept;
  for (Value init : inits)
    if (getGroup(init) && !families.allocatesWithin(*families.lookup(init), op))
      hold(kept.emplace_back(getGroup(init)));
  Arrival entry = arrive(op, inits, head);

  llvm::IntEqClasses classes = sharing.classes.lookup(op);
  classes.grow(head.size());
  for (auto [a, b] : entry.links)
    classes.join(a, b);
  DenseMap<unsigned, unsigned> firstOfFamily;
  for (auto [slot, argument] : llvm::enumerate(head))
    if (std::optional<unsigned> family = families.lookup(argument))
      if (sharing.assumesWorst || !families.allocatesWithin(*family, op))
        classes.join(firstOfFamily.try_emplace(*family, slot).first->second,
                     slot);

  SmallVector<unsigned> ownCarries;
  auto addHead = [&](HandleId init) {
    MemRefType type = plan.handles[init].type;
    Carry carry{op, /*isHead=*/true, {init}, makeHandle(type, depth)};
    if (!isWhile)
      carry.result = makeHandle(type, outer.depth, nullptr, init);
    plan.carries.push_back(carry);
    return ownCarries.emplace_back(plan.carries.size() - 1);
  };
  SmallVector<Landing> heads;
  SmallVector<Handles> packed;
  for (const Bundle &bundle : makeBundles(head, classes)) {
    heads.push_back({bundle, {}, {}, makeGroup()});
    packed.push_back(pack(entry, bundle));
  }
  for (auto [landing, handles] : llvm::zip_equal(heads, packed)) {
    const Bundle &bundle = landing.bundle;
    for (auto [position, slot] : llvm::enumerate(bundle.slots)) {
      if (!families.allocatesWithin(bundle.family, op))
        break;
      unsigned index = addHead(position < handles.size()
                                   ? handles[position]
                                   : takeSpare(outer, bundle.type, op));
      landing.carries.push_back(index);
      plan.carries[index].twin = slot;
      twinSources[index] = {inits[slot]};
    }
    bind(landing, &Carry::argument, head, {});
  }

  SmallVector<unsigned> spares, exitSpares;
  Scope first{depth, [&](MemRefType type) {
                spares.push_back(addHead(takeSpare(outer, type, op)));
                return plan.carries[spares.back()].argument;
              }};
  Scope second{depth, [&](MemRefType type) {
                 HandleId spare = first.borrow(type);
                 llvm::SaveAndRestore outside(scope, &outer);
                 exitSpares.push_back(addExit(op, {spare}));
                 return plan.carries[exitSpares.back()].argument;
               }};
  SmallVector<Landing> exits;
  if (isWhile) {
    Arrival exit =
        walkTo(first, flow.getBlock(0), flow.getExits()[0], op->getResults());
    exits = land(op, exit, op->getResults());
    for (const Landing &landing : exits)
      bind(landing, &Carry::argument, flow.getBlock(1).getArguments(),
           landing.outside);
    exitSpares = landSpares(op, exit);
    for (unsigned spare : exitSpares)
      putSpare(second, plan.carries[spare].argument, nullptr);
  }
  Arrival back = walkTo(isWhile ? second : first, flow.getBlock(isWhile),
                        flow.getBackEdge(), head);

  for (auto [a, b] : back.links) {
    sharing.hasChanged |= classes.findLeader(a) != classes.findLeader(b);
    classes.join(a, b);
  }
  sharing.classes[op] = classes;
  closeLoop(back, heads, spares);

  SmallVector<unsigned> exitCarries = exitSpares;
  for (const Landing &landing : exits)
    llvm::append_range(exitCarries, landing.carries);
  DenseMap<HandleId, HandleId> passedOn;
  for (unsigned index : exitCarries)
    passedOn[plan.carries[index].argument] = plan.carries[index].inputs[0];
  for (unsigned index : ownCarries) {
    Carry &carry = plan.carries[index];
    HandleId next = plan.resolve(carry.inputs[1]);
    if (passedOn.lookup_or(next, next) == carry.argument)
      markConstant(carry, carry.inputs[0]);
  }
  for (unsigned index : exitCarries) {
    HandleId input = plan.resolve(plan.carries[index].inputs[0]);
    if (plan.handles[input].depth < depth)
      markConstant(plan.carries[index], input);
  }

  // Within the loop, what lies outside is alive anyway. After it, any result of
  // a family may be any of the outside values that came in.
  DenseMap<unsigned, SmallVector<Group *>> outside;
  for (const Landing &landing : heads)
    for (const Arrival *edge : {&entry, &back}) {
      SmallVector<Group *> groups =
          inherit(landing.legacy, *edge, landing.bundle);
      landing.legacy->mayBorrow |= !groups.empty();
      llvm::append_range(outside[landing.bundle.family], groups);
    }
  DenseMap<unsigned, Group *> anyOutside;
  for (Landing &landing : isWhile ? exits : heads) {
    unsigned family = landing.bundle.family;
    if (!outside[family].empty()) {
      Group *&any = anyOutside[family];
      any = any ? any : makeGroup({}, outside[family]);
      landing.outside.push_back(any);
    }
    bind(landing, &Carry::result, op->getResults(), landing.outside);
  }

  cursor = op->getNextNode();
  for (unsigned spare : isWhile ? exitSpares : spares)
    putSpare(outer, plan.carries[spare].result, cursor);
  for (Group *group : kept)
    drop(group);
}

/// The body is like a branch, but nothing comes back until the task has ended.
void Planner::visitTask(TaskOpInterface task) {
  Scope &outer = *scope;
  Scope inner{outer.depth + 1};
  if (outer.borrow)
    inner.borrow = [&](MemRefType type) {
      return takeSpare(outer, type, task);
    };

  Block &body = task.getTaskBody();
  SmallVector<Value> used(lifetimes.getCaptures(&body));
  for (auto [operand, argument] :
       llvm::zip_equal(task.getTaskOperands(), body.getArguments())) {
    used.push_back(operand.get());
    define(argument, getGroup(operand.get()));
  }

  Arrival arrival = walkTo(inner, body, body.getTerminator()->getOpOperands(),
                           task.getTaskResults(), getDyingAt(task));
  unsigned firstCarry = plan.carries.size();
  Loan loan;
  for (const Landing &landing : land(task, arrival, task.getTaskResults()))
    loan.groups.push_back(
        bind(landing, &Carry::result, task.getTaskResults(), landing.outside));
  for (unsigned spare : landSpares(task, arrival))
    loan.spares.push_back(plan.carries[spare].result);
  SetVector<Group *> read;
  for (Value value : used)
    if (Group *group = getGroup(value))
      read.insert(group);
  for (size_t i = 0; i < read.size(); ++i) {
    if (read[i]->users)
      loan.groups.push_back(read[i]);
    else
      read.insert_range(read[i]->pins);
  }

  Operation *end = taskEnds.lookup(task);
  for (unsigned index : llvm::seq<unsigned>(firstCarry, plan.carries.size()))
    plan.steps.push_back({end->getNextNode(), step::Collect{index}});
  for (Group *group : loan.groups)
    hold(group);
  llvm::append_range(loans[end].groups, loan.groups);
  llvm::append_range(loans[end].spares, loan.spares);
}

void Planner::visitInternalBody() {
  Block &body = function.op.front();
  Convention convention;
  Scope inner{1};
  if (function.isCalledInLoop)
    inner.borrow = [&](MemRefType type) {
      convention.parameters.push_back(type);
      return plan.parameters.emplace_back(makeHandle(type, 0));
    };
  DenseMap<Group *, unsigned> arguments;
  for (BlockArgument argument : body.getArguments()) {
    if (!families.lookup(argument))
      continue;
    Group *group = makeGroup();
    arguments[group] = argument.getArgNumber();
    hold(group);
    define(argument, group);
  }

  Operation *exit = body.getTerminator();
  Arrival arrival =
      walkTo(inner, body, exit->getOpOperands(), exit->getOperands());
  unsigned firstCarry = plan.carries.size();
  SmallVector<Landing> landings =
      land(function.op, arrival, exit->getOperands());
  landSpares(function.op, arrival);
  findTwins();
  propagateBorrowing();

  for (const Carry &carry : llvm::drop_begin(plan.carries, firstCarry)) {
    Convention::Output output{plan.handles[carry.result].type, {}, carry.twin};
    if (carry.isConstant)
      output.parameter =
          llvm::find(plan.parameters, plan.resolve(carry.result)) -
          plan.parameters.begin();
    convention.outputs.push_back(output);
  }
  for (const Landing &landing : landings) {
    Convention::Part part{
        landing.bundle.slots, {}, {}, landing.legacy->mayBorrow};
    for (unsigned index : landing.carries)
      part.outputs.push_back(index - firstCarry);
    for (Group *group : landing.outside)
      part.arguments.push_back(arguments.at(group));
    convention.parts.push_back(part);
  }
  conventions[function.op] = convention;
}

FailureOr<StoragePlan> Planner::run() {
  Scope outside{0};
  scope = &outside;
  if (function.isInternal) {
    visitInternalBody();
  } else {
    visitOther(function.op);
    findTwins();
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
    if (failed(plan) || !sharing.hasChanged)
      return plan;
  }
}
