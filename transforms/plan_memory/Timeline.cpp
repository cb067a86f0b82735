#include "Timeline.h"

#include "braid/dialect/TaskInterfaces.h"
#include "braid/transforms/support/ControlFlow.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/RegionGraphTraits.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "llvm/ADT/SCCIterator.h"

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::braid::plan_memory;

Timeline::Timeline(Operation *function) : function(function) {
  number(function);
}

void Timeline::number(Operation *op) {
  int64_t begin = now++;
  ops.push_back(op);
  for (Region &region : op->getRegions())
    number(region);
  spans[op] = {begin, now};
}

void Timeline::number(Region &region) {
  auto numberAll = [&](ArrayRef<Block *> blocks, bool isCycle) {
    int64_t begin = isCycle ? now++ : now;
    for (Block *block : blocks)
      for (Operation &op : *block)
        if (!isa<FunctionOpInterface>(op))
          number(&op);
    for (Block *block : isCycle ? blocks : ArrayRef<Block *>())
      cycles[block] = {begin, now};
  };
  if (region.empty())
    return;
  if (region.hasOneBlock())
    return numberAll(&region.front(), /*isCycle=*/false);

  SmallVector<std::pair<std::vector<Block *>, bool>> components;
  DenseSet<Block *> reached;
  for (auto next = llvm::scc_begin(&region); !next.isAtEnd(); ++next) {
    components.emplace_back(*next, next.hasCycle());
    reached.insert_range(*next);
  }
  for (auto &[blocks, isCycle] : llvm::reverse(components))
    numberAll(blocks, isCycle);
  for (Block &block : region)
    if (!reached.contains(&block))
      numberAll(&block, /*isCycle=*/false);
}

static bool runsOnce(Operation *op) {
  std::optional<ControlFlow> flow = ControlFlow::match(op);
  return flow ? !flow->isLoop()
              : isa<affine::AffineIfOp, scf::ExecuteRegionOp, scf::IfOp>(op);
}

std::optional<Span> Timeline::getUse(Operation *user, Value value) {
  Span span = get(user);
  Region *home = value.getParentRegion();
  for (Operation *op = user;; op = op->getParentOp()) {
    if (op != user && !runsOnce(op))
      span.include(get(op));
    if (isAsynchronous(op)) {
      Operation *end = completion.findEndWithin(op, home);
      if (!end)
        return std::nullopt;
      span.include(get(end));
    }
    if (op->getBlock() != value.getParentBlock())
      span.include(getCycle(op->getBlock()));
    if (op->getParentRegion() != home)
      continue;
    if (op->getBlock() != value.getParentBlock())
      span.include(getCycle(value.getParentBlock()));
    return span;
  }
}

std::optional<Span> Timeline::getRun(Operation *op) {
  Operation *end = completion.findEnd(op);
  if (!end)
    return std::nullopt;
  return Span{get(op).begin, get(end).end};
}

Operation *Timeline::findConcurrentAncestor(Operation *op) {
  for (op = op->getParentOp(); op != function; op = op->getParentOp())
    if (isa<TaskOpInterface>(op) ? !getRun(op)
                                 : !ControlFlow::match(op) && !runsOnce(op))
      return op;
  return nullptr;
}
