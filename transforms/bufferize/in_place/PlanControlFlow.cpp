// The in-place decisions for branches, loops and tasks.

#include "WritePlanner.h"

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::braid::bufferize;

/// The most carried values of a loop that may start in one buffer.
static constexpr size_t maxSharingSlots = 8;

void WritePlanner::visitBranch(ControlFlow flow) {
  Operation *op = flow.op;
  SmallVector<Value> handed = getDyingAt(op);
  SmallVector<Edge, 2> exits = flow.getExits();
  for (auto [index, exit] : llvm::enumerate(exits)) {
    Operation *terminator = flow.getBlock(index).getTerminator();
    walk(flow.getBlock(index), handed);
    Uses uses = getUses(terminator);
    // A copy of a slice would be of no use if the result is forwarded.
    size_t numObstacles = plan.obstacles.size();
    for (auto [operand, result] : llvm::zip_equal(exit, op->getResults()))
      if (isTensor(result) && updates.updated.contains(result))
        consume(operand, uses);
    while (plan.obstacles.size() > numObstacles)
      plan.obstacles.pop_back();
    killOperands(terminator);
  }

  SmallVector<OpResult> exclusive, shared;
  for (OpResult result : op->getResults()) {
    if (!holdsTensor(result))
      continue;
    unsigned slot = result.getResultNumber();
    View first = getView(exits[0][slot].get());
    auto isInside = [&](Value value) {
      return value && op->isAncestor(value.getParentRegion()->getParentOp());
    };
    if (isTaskValue(result) || isInside(first.buffer->origin) ||
        !llvm::all_of(exits, [&](Edge exit) {
          return getView(exit[slot].get()).isAt(first);
        })) {
      (updates.updated.contains(result) || isTaskValue(result) ? exclusive
                                                               : shared)
          .push_back(result);
      continue;
    }
    first.origin = result;
    first.isUndefined = false;
    for (Edge exit : exits) {
      if (isOutOfPlace(exit[slot]))
        plan.outOfPlace[&exit[slot]].isCancelled = true;
      if (Value origin = getView(exit[slot].get()).origin; !isInside(origin))
        first.origin = origin;
    }
    define(result, first);
    if (first.origin != result)
      plan.forwards.push_back({result, first.origin});
  }

  // Only now is it known which buffers live on, in a slice or another result.
  for (OpResult result : exclusive) {
    for (Edge exit : exits) {
      OpOperand &operand = exit[result.getResultNumber()];
      if (isTensor(result) && !isOutOfPlace(operand) &&
          getView(operand.get()).buffer->users)
        moveOut(operand, {Reason::BranchResult});
    }
    define(result, makeView(result));
  }
  for (OpResult result : shared) {
    auto getBuffer = [&](Edge exit) {
      return getView(exit[result.getResultNumber()].get()).buffer;
    };
    define(
        result,
        makeView(result, merge(result, llvm::map_to_vector(exits, getBuffer))));
  }
}

/// The body is like a branch, but goes on reading until the task ends.
void WritePlanner::visitTask(TaskOpInterface task) {
  Block &body = task.getTaskBody();
  SmallVector<Buffer *> used;
  for (auto [operand, argument] :
       llvm::zip_equal(task.getTaskOperands(), body.getArguments())) {
    if (!holdsTensor(argument))
      continue;
    used.push_back(getView(operand.get()).buffer);
    define(argument, makeView(argument, used.back()));
  }
  for (Value value : lifetimes.getCaptures(&body))
    used.push_back(getView(value).buffer);

  walk(body, getDyingAt(task));
  exitExclusively(body.getTerminator());
  for (Buffer *buffer : used)
    hold(buffer, task);
  llvm::append_range(heldUntil[completion.findEnd(task)], used);
  for (Value result : task.getTaskResults())
    if (holdsTensor(result))
      define(result, makeView(result));
}

//===----------------------------------------------------------------------===//
// Loops
//===----------------------------------------------------------------------===//

struct WritePlanner::Loop : ControlFlow {
  explicit Loop(ControlFlow flow)
      : ControlFlow(flow), head(getHead()), entry(getEntry()),
        back(getBackEdge()) {}

  Block::BlockArgListType head;
  Edge entry, back;
  /// An exclusive slot holds elements that nothing else needs. A shared one is
  /// only read, so it can take any tensor without a copy.
  SmallVector<unsigned> exclusive, shared;
  /// The exclusive slots that start as a part of a buffer that stays in use.
  /// Within the loop, that part counts as a buffer of its own.
  DenseSet<unsigned> partial;
  /// The yields to shared slots of what also goes to an exclusive one.
  DenseSet<OpOperand *> repeatedYields;
  /// The buffers from outside the loop that a shared slot may get.
  SmallVector<Buffer *> outside;
  /// The slots that always get back their own place, by that place.
  DenseMap<const Subset *, unsigned> stable;
};

/// Telling apart the buffers of slots that start as one takes a test for each
/// pair of them in each iteration. For many slots, copies at the start are
/// cheaper.
void WritePlanner::separateInits(const Loop &loop) {
  llvm::SmallMapVector<Buffer *, SmallVector<OpOperand *>, 4> starts;
  for (unsigned slot : loop.shared) {
    OpOperand &init = loop.entry[slot];
    Buffer *buffer = getView(init.get()).buffer;
    if ((buffer->isWritable() || !buffer->bases.empty()) &&
        diesAt(init.get(), loop.op) && loop.back[slot].get() != loop.head[slot])
      starts[buffer].push_back(&init);
  }
  for (auto &[buffer, inits] : starts)
    if (inits.size() > maxSharingSlots)
      for (OpOperand *init : llvm::drop_begin(inits))
        moveOut(*init, {Reason::SharedInit});
}

/// Whether what the loop yields to `slot` is made by updates of what it holds.
static bool isUpdateChain(ControlFlow loop, unsigned slot) {
  Value value = loop.getBackEdge()[slot].get();
  while (value != loop.getHead()[slot]) {
    auto argument = dyn_cast<BlockArgument>(value);
    OpOperand *earlier = getUpdatedOperand(value);
    if (argument && loop.kind == ControlFlow::While &&
        argument.getOwner() == &loop.getBlock(1))
      earlier = &loop.getExits()[0][argument.getArgNumber()];
    if (!earlier || !loop.op->isProperAncestor(earlier->getOwner()))
      return false;
    value = earlier->get();
  }
  return true;
}

void WritePlanner::enterLoop(Loop &loop) {
  Uses uses = getUses(loop.op);
  DenseMap<unsigned, View> exclusiveViews;
  for (auto [slot, argument] : llvm::enumerate(loop.head)) {
    if (!isTensor(argument))
      continue;
    Value result =
        loop.kind == ControlFlow::For ? loop.op->getResult(slot) : Value();
    bool isUpdated =
        updates.updated.contains(argument) || updates.updated.contains(result);
    // A slot that is only overwritten is worth no copy, but stays if it can.
    if (!isUpdated && !(updates.overwritten.contains(argument) &&
                        isUpdateChain(loop, slot))) {
      loop.shared.push_back(slot);
      continue;
    }
    OpOperand &init = loop.entry[slot];
    size_t numObstacles = plan.obstacles.size();
    Verdict verdict = check(init, Claim::Written, uses);
    if (verdict.conflict && !isUpdated) {
      while (plan.obstacles.size() > numObstacles)
        plan.obstacles.pop_back();
      loop.shared.push_back(slot);
      continue;
    }

    loop.exclusive.push_back(slot);
    Buffer *buffer = getView(init.get()).buffer;
    if (verdict.conflict) {
      moveOut(init, *verdict.conflict);
      buffer = makeView(argument).buffer;
    } else if (verdict.isPartial) {
      loop.partial.insert(slot);
      buffer = merge(argument, buffer);
      buffer->whyReadOnly.reset();
    }
    exclusiveViews[slot] = makeView(argument, buffer);
  }
  separateInits(loop);
  killOperands(loop.op);
  for (unsigned slot : loop.shared)
    if (!isOutOfPlace(loop.entry[slot]))
      loop.outside.push_back(getView(loop.entry[slot].get()).buffer);

  // A value yielded to one exclusive slot may go to shared ones as well, if the
  // next iteration knows that they are the same.
  DenseMap<Value, SmallVector<unsigned, 1>> receivers;
  for (unsigned slot : loop.exclusive) {
    define(loop.head[slot], exclusiveViews.at(slot));
    receivers[loop.back[slot].get()].push_back(slot);
  }
  for (unsigned slot : loop.shared) {
    SmallVector<Buffer *, 1> same;
    if (auto slots = receivers.lookup(loop.back[slot].get());
        slots.size() == 1) {
      same.push_back(getView(loop.head[slots[0]]).buffer);
      loop.repeatedYields.insert(&loop.back[slot]);
    }
    define(loop.head[slot],
           makeView(loop.head[slot], merge(loop.head[slot], same)));
  }
  for (Value argument : loop.head)
    if (isTaskValue(argument) && holdsTensor(argument))
      define(argument, makeView(argument));
}

void WritePlanner::closeLoop(Loop &loop) {
  Operation *terminator = loop.op->getRegions().back().front().getTerminator();
  Uses uses = getUses(terminator);
  for (unsigned slot : loop.exclusive)
    consume(loop.back[slot], uses, [&](OpOperand &other) {
      return loop.repeatedYields.contains(&other) &&
             other.get() == loop.back[slot].get();
    });
  killOperands(terminator);
  for (unsigned slot : loop.shared)
    collectBases(getView(loop.back[slot].get()).buffer, loop.outside);

  // A memref of a shared slot outlives the loop, and may be any of these.
  if (llvm::any_of(loop.shared, [&](unsigned slot) {
        return getView(loop.head[slot]).buffer->users;
      }))
    for (Buffer *buffer : loop.outside)
      hold(buffer, loop.op);

  // A slot that gets its own place back need not be carried at all.
  for (unsigned slot : llvm::concat<unsigned>(loop.exclusive, loop.shared)) {
    View head = getView(loop.head[slot]);
    bool isStable = getView(loop.back[slot].get()).isAt(head) &&
                    !isOutOfPlace(loop.back[slot]);
    if (isStable) {
      loop.stable[head.subset] = slot;
      plan.forwards.push_back({loop.head[slot], nullptr, &loop.entry[slot]});
    }
    if (!loop.partial.contains(slot))
      continue;
    if (isStable) {
      // What is left of it is a view of the outer buffer.
      head.buffer->whyReadOnly = Reason::MayAlias;
      continue;
    }
    moveOut(loop.entry[slot], {Reason::SliceMoves});
    if (!head.buffer->users)
      head.buffer->bases.clear();
  }
}

void WritePlanner::leaveLoop(Loop &loop) {
  bool isWhile = loop.kind == ControlFlow::While;
  SmallVector<Value> leaving = isWhile ? getValues(loop.getExits()[0])
                                       : llvm::to_vector_of<Value>(loop.head);
  SmallVector<OpResult> sharedResults;
  for (auto [result, value] : llvm::zip_equal(loop.op->getResults(), leaving)) {
    if (!holdsTensor(result))
      continue;
    View view = getView(value);
    view.origin = result;
    if (auto found = loop.stable.find(view.subset);
        found != loop.stable.end() &&
        loop.head[found->second].getType() == result.getType()) {
      OpOperand &init = loop.entry[found->second];
      if (isWhile)
        plan.forwards.push_back(
            {loop.getBlock(1).getArgument(result.getResultNumber()), nullptr,
             &init});
      plan.forwards.push_back({result, nullptr, &init});
      if (!isOutOfPlace(init))
        view = getView(init.get());
    }
    view.isUndefined = false;
    if (view.buffer->isWritable() || view.origin != result) {
      define(result, view);
    } else {
      setView(result, view);
      sharedResults.push_back(result);
    }
  }
  for (OpResult result : sharedResults)
    loop.outside.push_back(getView(result).buffer);
  Buffer *any = merge(nullptr, loop.outside);
  for (OpResult result : sharedResults)
    define(result, makeView(result, any));
}

void WritePlanner::visitLoop(ControlFlow flow) {
  Loop loop(flow);
  enterLoop(loop);
  walk(loop.getBlock(0));
  if (loop.kind == ControlFlow::While) {
    Block &body = loop.getBlock(1);
    Edge exit = loop.getExits()[0];
    for (auto [argument, passed] : llvm::zip_equal(body.getArguments(), exit))
      if (View view = getView(passed.get()); holdsTensor(argument))
        define(argument, {view.buffer, view.subset, argument});
    killOperands(loop.getBlock(0).getTerminator());
    walk(body);
  }
  closeLoop(loop);
  leaveLoop(loop);
}
