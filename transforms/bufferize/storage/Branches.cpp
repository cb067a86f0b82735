#include "Branches.h"

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::braid::bufferize;

void bufferize::planBranch(CarryPlanner &planner, ControlFlow flow) {
  Operation *op = flow.op;
  Scope &outer = *planner.scope;
  SmallVector<Value> handed = planner.getDyingAt(op);
  SmallVector<Edge, 2> exits = flow.getExits();

  // What one branch borrows, the others have too.
  SmallVector<Scope, 2> scopes(exits.size(), Scope{outer.depth + 1});
  for (Scope &inner : outer.borrow ? scopes : MutableArrayRef<Scope>())
    inner.borrow = [&](MemRefType type) {
      HandleId spare = planner.takeSpare(outer, type, op);
      for (Scope &other : scopes)
        if (&other != &inner)
          other.pool[type].push_back(spare);
      return spare;
    };

  SmallVector<EdgeState, 2> edgeStates;
  for (auto [index, exit] : llvm::enumerate(exits))
    edgeStates.push_back(planner.walkTo(scopes[index], flow.getBlock(index),
                                        exit, op->getResults(), handed));
  for (const Join &join : planner.joinEdges(op, edgeStates, op->getResults()))
    planner.bind(join, &Carry::result, op->getResults(), join.outside);
  for (unsigned spare : planner.joinSpares(op, edgeStates))
    planner.putSpare(outer, planner.plan.carries[spare].result,
                     op->getNextNode());
}

/// The body is like a branch, but nothing comes back until the task has ended.
Loan bufferize::planTask(CarryPlanner &planner, TaskOpInterface task,
                         Operation *end) {
  Scope &outer = *planner.scope;
  Scope inner{outer.depth + 1};
  if (outer.borrow)
    inner.borrow = [&](MemRefType type) {
      return planner.takeSpare(outer, type, task);
    };

  Block &body = task.getTaskBody();
  SmallVector<Value> used(planner.lifetimes.getCaptures(&body));
  for (auto [operand, argument] :
       llvm::zip_equal(task.getTaskOperands(), body.getArguments())) {
    used.push_back(operand.get());
    planner.define(argument, planner.getGroup(operand.get()));
  }

  EdgeState state =
      planner.walkTo(inner, body, body.getTerminator()->getOpOperands(),
                     task.getTaskResults(), planner.getDyingAt(task));
  unsigned firstCarry = planner.plan.carries.size();
  Loan loan;
  for (const Join &join : planner.joinEdges(task, state, task.getTaskResults()))
    loan.groups.push_back(planner.bind(join, &Carry::result,
                                       task.getTaskResults(), join.outside));
  for (unsigned spare : planner.joinSpares(task, state))
    loan.spares.push_back(planner.plan.carries[spare].result);
  SetVector<Group *> read;
  for (Value value : used)
    if (Group *group = planner.getGroup(value))
      read.insert(group);
  for (size_t i = 0; i < read.size(); ++i) {
    if (read[i]->users)
      loan.groups.push_back(read[i]);
    else
      read.insert_range(read[i]->bases);
  }

  for (unsigned index :
       llvm::seq<unsigned>(firstCarry, planner.plan.carries.size()))
    planner.plan.steps.push_back({end->getNextNode(), step::Collect{index}});
  for (Group *group : loan.groups)
    planner.hold(group);
  return loan;
}
