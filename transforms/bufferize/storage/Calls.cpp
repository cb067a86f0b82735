#include "Calls.h"

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::braid::bufferize;

void bufferize::planCall(CarryPlanner &planner, CallOpInterface call,
                         const Convention &convention) {
  step::Call passed;
  for (MemRefType type : convention.parameters)
    passed.operands.push_back(planner.takeSpare(*planner.scope, type, call));

  Handles outputs;
  for (const Convention::Output &output : convention.outputs) {
    Value valueSlot =
        output.valueSlot ? call->getResult(*output.valueSlot) : Value();
    outputs.push_back(
        output.parameter
            ? passed.operands[*output.parameter]
            : planner.makeHandle(output.type, planner.scope->depth, valueSlot));
    if (valueSlot)
      planner.wholes[valueSlot] = {outputs.back(), std::nullopt};
    else if (!output.parameter)
      passed.results.push_back(outputs.back());
  }
  planner.plan.steps.push_back({call, passed});

  for (const Convention::Part &part : convention.parts) {
    Group *group = planner.makeGroup(
        {}, llvm::map_to_vector(part.arguments, [&](unsigned index) {
          return planner.getGroup(call.getArgOperands()[index]);
        }));
    group->mayBorrow |= part.mayBorrow;
    for (unsigned index : part.outputs)
      group->handles.push_back(std::exchange(outputs[index], noHandle));
    for (unsigned index : part.results)
      planner.define(call->getResult(index), group);
  }
  for (HandleId spare : outputs)
    if (spare != noHandle)
      planner.putSpare(*planner.scope, spare, call->getNextNode());
}

Convention bufferize::planInternalBody(CarryPlanner &planner,
                                       Function &function) {
  Block &body = function.op.front();
  Convention convention;
  Scope inner{1};
  if (function.isCalledInLoop)
    inner.borrow = [&](MemRefType type) {
      convention.parameters.push_back(type);
      return planner.plan.parameters.emplace_back(planner.makeHandle(type, 0));
    };
  DenseMap<Group *, unsigned> arguments;
  for (BlockArgument argument : body.getArguments()) {
    if (!planner.families.lookup(argument))
      continue;
    Group *group = planner.makeGroup();
    arguments[group] = argument.getArgNumber();
    planner.hold(group);
    planner.define(argument, group);
  }

  Operation *exit = body.getTerminator();
  EdgeState state =
      planner.walkTo(inner, body, exit->getOpOperands(), exit->getOperands());
  unsigned firstCarry = planner.plan.carries.size();
  SmallVector<Join> joins =
      planner.joinEdges(function.op, state, exit->getOperands());
  planner.joinSpares(function.op, state);
  planner.confirmValueSlots();
  planner.propagateBorrowing();

  for (const Carry &carry :
       llvm::drop_begin(planner.plan.carries, firstCarry)) {
    Convention::Output output{
        planner.plan.handles[carry.result].type, {}, carry.valueSlot};
    if (carry.isConstant)
      output.parameter = llvm::find(planner.plan.parameters,
                                    planner.plan.resolve(carry.result)) -
                         planner.plan.parameters.begin();
    convention.outputs.push_back(output);
  }
  for (const Join &join : joins) {
    Convention::Part part{join.bundle.slots, {}, {}, join.incoming->mayBorrow};
    for (unsigned index : join.carries)
      part.outputs.push_back(index - firstCarry);
    for (Group *group : join.outside)
      part.arguments.push_back(arguments.at(group));
    convention.parts.push_back(part);
  }
  return convention;
}
