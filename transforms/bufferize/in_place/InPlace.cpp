#include "braid/transforms/bufferize/in_place/InPlace.h"

#include "Materializations.h"
#include "WritePlanner.h"
#include "mlir/IR/AsmState.h"

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::braid::bufferize;

static InPlacePlan makePlan(Function &function, const Semantics &semantics,
                            raw_ostream *plans) {
  Lifetimes lifetimes(function.op, [&](OpOperand &operand) {
    return semantics.getAccess(operand).touches;
  });
  WritePlanner planner(function, semantics, lifetimes);
  InPlacePlan plan = planner.run();
  if (plans) {
    AsmState names(function.op);
    *plans << '@' << function.op.getName() << ":\n";
    planner.printViews(function.op, *plans, names);
    plan.print(*plans, names);
  }
  return plan;
}

LogicalResult bufferize::placeWrites(Functions &functions, raw_ostream *plans) {
  Semantics semantics(functions);
  bool materializes = false;
  for (Function &function : functions.withWork()) {
    InPlacePlan plan = makePlan(function, semantics, plans);
    if (plan.applyEarlyCopies())
      plan = makePlan(function, semantics, plans);
    if (failed(plan.apply()))
      return failure();
    materializes |= plan.hasForcedWrite;
  }
  return materializes ? checkMaterializations(semantics) : success();
}
