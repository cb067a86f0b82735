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
    for (auto [operand, result] : llvm::zip_equal(exit, op->getResults()))
      if (isTensor(result) && updated.contains(result))
        consume(operand, uses);
    killOperands(terminator);
  }

  SmallVector<OpResult> exclusive, shared;
  for (OpResult result : op->getResults()) {
    if (!holdsTensor(result))
      continue;
    unsigned slot = result.getResultNumber();
    View first = getView(exits[0][slot].get());
    bool isForwarded =
        !op->isAncestor(first.origin.getParentRegion()->getParentOp()) &&
        !isTaskValue(result) && llvm::all_of(exits, [&](Edge exit) {
          View view = getView(exit[slot].get());
          return view.origin == first.origin && view.buffer == first.buffer;
        });
    if (isForwarded) {
      for (Edge exit : exits)
        if (hasDetour(exit[slot]))
          plan.detours[&exit[slot]].kind = Marker::None;
      first.isUndefined = false;
      define(result, first);
      plan.forwards.push_back({result, first.origin});
    } else {
      (updated.contains(result) || isTaskValue(result) ? exclusive : shared)
          .push_back(result);
    }
  }

  // Only now is it known which buffers live on, in a slice or another result.
  for (OpResult result : exclusive) {
    for (Edge exit : exits) {
      OpOperand &operand = exit[result.getResultNumber()];
      if (isTensor(result) && !hasDetour(operand) &&
          getView(operand.get()).buffer->users)
        detour(operand,
               {"the branch may or may not pick a buffer that stays in use"});
    }
    define(result, makeView(result));
  }
  for (OpResult result : shared)
    define(result,
           share(result, llvm::map_to_vector(exits, [&](Edge exit) {
                   return getView(exit[result.getResultNumber()].get()).buffer;
                 })));
}

/// Telling apart the buffers of slots that start as one takes a test for each
/// pair of them in each iteration. For many slots, copies at the start are
/// cheaper.
void WritePlanner::separateInits(ControlFlow flow, ArrayRef<unsigned> shared) {
  llvm::SmallMapVector<Buffer *, SmallVector<OpOperand *>, 4> starts;
  for (unsigned slot : shared) {
    OpOperand &init = flow.getEntry()[slot];
    Buffer *buffer = getView(init.get()).buffer;
    if ((buffer->isWritable() || !buffer->pins.empty()) &&
        diesAt(init.get(), flow.op) &&
        flow.getBackEdge()[slot].get() != flow.getHead()[slot])
      starts[buffer].push_back(&init);
  }
  for (auto &[buffer, inits] : starts)
    if (inits.size() > maxSharingSlots)
      for (OpOperand *init : llvm::drop_begin(inits))
        detour(*init, {"many carried tensors start as this one"});
}

void WritePlanner::visitLoop(ControlFlow flow) {
  Operation *op = flow.op;
  Block::BlockArgListType head = flow.getHead();
  Edge entry = flow.getEntry(), back = flow.getBackEdge();
  bool isWhile = flow.kind == ControlFlow::While;

  // An exclusive slot holds a buffer that nothing else sees. Any other is only
  // read, so it can take any tensor without a copy.
  SmallVector<unsigned> exclusive, shared;
  for (auto [slot, argument] : llvm::enumerate(head)) {
    if (!isTensor(argument))
      continue;
    bool isUpdated = updated.contains(argument) ||
                     (!isWhile && updated.contains(op->getResult(slot)));
    (isUpdated ? exclusive : shared).push_back(slot);
  }

  Uses uses = getUses(op);
  for (unsigned slot : exclusive)
    consume(entry[slot], uses);
  separateInits(flow, shared);
  killOperands(op);
  SmallVector<Buffer *> outside;
  for (unsigned slot : shared)
    if (!hasDetour(entry[slot]))
      outside.push_back(getView(entry[slot].get()).buffer);

  // A value yielded to one exclusive slot may go to shared ones as well, if the
  // next iteration knows that they are the same.
  DenseMap<Value, SmallVector<unsigned, 1>> receivers;
  for (unsigned slot : exclusive) {
    View view = hasDetour(entry[slot]) ? makeView(head[slot])
                                       : getView(entry[slot].get());
    define(head[slot], {view.buffer, head[slot], view.slice});
    receivers[back[slot].get()].push_back(slot);
  }
  DenseSet<OpOperand *> twins;
  for (unsigned slot : shared) {
    SmallVector<Buffer *, 1> same;
    if (auto slots = receivers.lookup(back[slot].get()); slots.size() == 1) {
      same.push_back(getView(head[slots[0]]).buffer);
      twins.insert(&back[slot]);
    }
    define(head[slot], share(head[slot], same));
  }
  for (Value argument : head)
    if (isTaskValue(argument) && holdsTensor(argument))
      define(argument, makeView(argument));

  SmallVector<Value> leaving(head.begin(), head.end());
  walk(flow.getBlock(0));
  if (isWhile) {
    Block &body = flow.getBlock(1);
    leaving = getValues(flow.getExits()[0]);
    for (auto [argument, value] : llvm::zip_equal(body.getArguments(), leaving))
      if (holdsTensor(value))
        define(argument,
               {getView(value).buffer, argument, getView(value).slice});
    killOperands(flow.getBlock(0).getTerminator());
    walk(body);
  }

  Operation *terminator = op->getRegions().back().front().getTerminator();
  uses = getUses(terminator);
  for (unsigned slot : exclusive)
    consume(back[slot], uses, [&](OpOperand &other) {
      return twins.contains(&other) && other.get() == back[slot].get();
    });
  killOperands(terminator);
  for (unsigned slot : shared)
    collectPins(getView(back[slot].get()).buffer, outside);

  // A slot that gets its own buffer back need not be carried at all.
  DenseMap<Value, unsigned> stable;
  for (unsigned slot : llvm::concat<unsigned>(exclusive, shared)) {
    Value origin = getView(back[slot].get()).origin;
    if (auto argument = dyn_cast<BlockArgument>(origin);
        argument && isWhile && argument.getOwner() == &flow.getBlock(1))
      origin = getView(leaving[argument.getArgNumber()]).origin;
    if (origin == head[slot] && !hasDetour(back[slot])) {
      stable[origin] = slot;
      plan.forwards.push_back({origin, nullptr, &entry[slot]});
    }
  }
  for (unsigned slot : exclusive)
    if (!stable.contains(head[slot]))
      leaveSlices(entry[slot]);

  SmallVector<OpResult> sharedResults;
  for (auto [result, value] : llvm::zip_equal(op->getResults(), leaving)) {
    if (!holdsTensor(result))
      continue;
    View view = getView(value);
    auto found = stable.find(view.origin);
    view.origin = result;
    view.isUndefined = false;
    if (found != stable.end()) {
      OpOperand &init = entry[found->second];
      if (isWhile)
        plan.forwards.push_back(
            {flow.getBlock(1).getArgument(result.getResultNumber()), nullptr,
             &init});
      plan.forwards.push_back({result, nullptr, &init});
      if (!hasDetour(init)) {
        view = getView(init.get());
        view.isUndefined = false;
      }
    }
    if (view.buffer->isWritable()) {
      define(result, view);
    } else {
      setView(result, view);
      sharedResults.push_back(result);
    }
  }
  for (OpResult result : sharedResults)
    outside.push_back(getView(result).buffer);
  Buffer *any = share(nullptr, outside).buffer;
  for (OpResult result : sharedResults)
    define(result, {any, getView(result).origin});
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
    define(argument, {used.back(), argument});
  }
  for (Value value : lifetimes.getCaptures(&body))
    used.push_back(getView(value).buffer);

  walk(body, getDyingAt(task));
  exitExclusively(body.getTerminator());
  for (Buffer *buffer : used)
    hold(buffer, task);
  llvm::append_range(heldUntil[taskEnds.lookup(task)], used);
  for (Value result : task.getTaskResults())
    if (holdsTensor(result))
      define(result, makeView(result));
}
