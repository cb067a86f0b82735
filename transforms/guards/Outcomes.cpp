#include "Outcomes.h"

#include "braid/transforms/support/Placeholders.h"
#include "mlir/Dialect/Arith/IR/Arith.h"

using namespace mlir;
using namespace mlir::braid;

Value guards::createIsSuccess(OpBuilder &builder, Value status, Value zero) {
  return arith::CmpIOp::create(builder, status.getLoc(),
                               arith::CmpIPredicate::eq, status, zero);
}

scf::IfOp guards::createBranch(OpBuilder builder, Value condition,
                               ArrayRef<std::pair<Value, Value>> slots,
                               Block *body) {
  Location loc = condition.getLoc();
  auto types = llvm::map_to_vector(slots, [](auto slot) {
    return (slot.first ? slot.first : slot.second).getType();
  });
  auto branch = scf::IfOp::create(builder, loc, types, condition,
                                  /*addThenBlock=*/true,
                                  /*addElseBlock=*/!slots.empty());
  if (body)
    branch.thenBlock()->getOperations().splice(branch.thenBlock()->end(),
                                               body->getOperations());
  for (Region &region : branch->getRegions()) {
    if (region.empty())
      continue;
    builder.setInsertionPointToEnd(&region.front());
    SmallVector<Value> values;
    for (auto [slot, type] : llvm::zip_equal(slots, types)) {
      Value value = region.getRegionNumber() == 0 ? slot.first : slot.second;
      values.push_back(value ? value : createPlaceholder(builder, loc, type));
    }
    scf::YieldOp::create(builder, loc, values);
  }
  return branch;
}
