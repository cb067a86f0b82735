// Which allocations go into an arena, and which functions have one.

#include "Planner.h"

#include "Layout.h"
#include "braid/dialect/TaskInterfaces.h"
#include "braid/transforms/support/FunctionGraph.h"
#include "braid/transforms/support/MemRefUses.h"
#include "mlir/Dialect/Async/IR/Async.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::braid::plan_memory;

namespace {
class Planner {
public:
  Planner(Operation *module, const PlanOptions &options, Plan &plan)
      : graph(module), options(options), plan(plan) {}

  LogicalResult run();

private:
  FunctionPlan *getCallee(Operation *call) {
    return byOp.lookup(resolveDirectCall(call, symbols));
  }
  void chooseConvention(FunctionPlan &function);
  void addAllocation(FunctionPlan &function, memref::AllocOp op);
  void addLoans(FunctionPlan &function, Operation *call);
  void sortFrees(FunctionPlan &function);
  LogicalResult checkNames(FunctionPlan &function);

  FunctionGraph graph;
  const PlanOptions &options;
  Plan &plan;
  DenseMap<Operation *, FunctionPlan *> byOp;
  SymbolTableCollection symbols;
  Sizes sizes;
};
} // namespace

/// Why the memory of `value`, a result of an op, cannot be in a storage.
static Obstacle findObstacle(FunctionPlan &function, Value value) {
  const Flow &flow = function.flow;
  const Uses &uses = flow.getUses(value);
  if (uses.obstacle)
    return uses.obstacle;
  for (unsigned result : uses.results.set_bits())
    if (Obstacle obstacle = function.resultObstacles[result])
      return obstacle;
  if (uses.untracked && !flow.isSurelyFreed(value))
    return uses.untracked;
  if (uses.addressed && (uses.freed.isEmpty() || uses.results.any()))
    return uses.addressed;
  if (!flow.findHolders(value))
    return {Obstacle::Carried, value.getDefiningOp()};
  return {};
}

/// Makes `piece` last as long as the memory of `value` is needed.
static void keepFor(Piece &piece, FunctionPlan &function, Value value) {
  const Flow &flow = function.flow;
  const Uses &uses = flow.getUses(value);
  piece.span.include(uses.accessed);
  if (uses.untracked || uses.addressed) {
    piece.span.include(flow.timeline.get(piece.op));
    piece.span.include(uses.freed);
  }
  piece.results |= uses.results;
  if (uses.results.any()) {
    int64_t end = flow.timeline.get(flow.function).end;
    piece.span.include({end, end + 1});
  }
  SmallVector<Value> holders = *flow.findHolders(value);
  for (Value holder : holders)
    if (!llvm::is_contained(piece.holders, holder))
      piece.holders.push_back(holder);
}

/// Whether what the body of the callee does is what `call` does.
static bool isTransparent(Operation *call, FunctionOpInterface callee) {
  return call->getResultTypes() == callee.getResultTypes() &&
         !isa<async::FuncOp>(callee) &&
         (callee.isPrivate() || !callee->hasAttr("llvm.linkage"));
}

/// The callers must have been decided.
void Planner::chooseConvention(FunctionPlan &function) {
  FunctionOpInterface op = function.flow.function;
  const FunctionGraph::Node &node = *graph.lookup(op);
  bool isPlain = !op.isExternal() && isa<FunctionType>(op.getFunctionType()) &&
                 !isa<async::FuncOp>(op) && isa<ModuleOp>(op->getParentOp()) &&
                 !node.isRecursive && !node.hasOtherUses;
  bool canLend = isPlain;
  function.isConcurrent = !isPlain;
  for (auto [call, from] :
       isPlain ? ArrayRef(node.callers) : ArrayRef<FunctionGraph::Call>()) {
    FunctionPlan &caller = *byOp.at(from->op);
    bool isOrdered = !caller.flow.timeline.findConcurrentAncestor(call);
    canLend &= isOrdered && isTransparent(call, op);
    function.isConcurrent |= !isOrdered || caller.isConcurrent ||
                             call->getParentOfType<TaskOpInterface>();
  }

  bool isCalled = op.isPrivate() && !node.callers.empty();
  bool takesArgument = options.arena == Arena::Argument && !isCalled &&
                       !op->hasAttr("llvm.linkage");
  function.isLent = canLend && (isCalled || takesArgument);
  if (function.isLent && takesArgument)
    function.arena = Arena::Argument;
  else if (!function.isLent && !function.isConcurrent &&
           options.arena == Arena::Global)
    function.arena = Arena::Global;

  function.resultObstacles.resize(op.getNumResults());
  for (auto [index, obstacle] : llvm::enumerate(function.resultObstacles)) {
    if (!function.isLent || !isCalled) {
      obstacle = {Obstacle::Returned, op};
      continue;
    }
    for (auto [call, from] : node.callers)
      if (Value result = call->getResult(index); holdsBuffer(result))
        obstacle.include(findObstacle(*byOp.at(from->op), result));
  }
}

void Planner::addAllocation(FunctionPlan &function, memref::AllocOp op) {
  Timeline &timeline = function.flow.timeline;
  Piece piece{Piece::Buffer, op, op.getType().getMemorySpace()};
  Obstacle obstacle;
  if (op->hasAttr(bufferization::BufferizationDialect::kManualDeallocation))
    obstacle = {Obstacle::Manual, op};
  if (Operation *region = timeline.findConcurrentAncestor(op))
    obstacle.include({Obstacle::Concurrent, region});
  obstacle.include(findObstacle(function, op));
  if (obstacle || (obstacle = sizes.findExtent(op, piece.extent))) {
    function.staying.emplace_back(op, obstacle);
    return;
  }
  keepFor(piece, function, op);
  if (piece.span.isEmpty())
    piece.span.include(timeline.get(op));
  function.pieces.push_back(std::move(piece));
}

void Planner::addLoans(FunctionPlan &function, Operation *call) {
  FunctionPlan &callee = *getCallee(call);
  if (!callee.isLent)
    return;
  for (auto [index, storage] : llvm::enumerate(callee.storages)) {
    Piece &piece = function.pieces.emplace_back(
        Piece{Piece::Loan, call, storage->space, storage->extent,
              function.flow.timeline.get(call), static_cast<unsigned>(index)});
    for (unsigned result : storage->results.set_bits())
      keepFor(piece, function, call->getResult(result));
  }
}

void Planner::sortFrees(FunctionPlan &function) {
  const Flow &flow = function.flow;
  SmallVector<Value> planned, foreign, arguments;
  for (Value value : flow.foreign)
    (isFunctionArgument(value) ? arguments : foreign).push_back(value);
  for (auto [op, obstacle] : function.staying)
    foreign.push_back(op->getResult(0));
  for (Operation *call : flow.calls)
    for (OpResult result : call->getResults())
      if (const BitVector &bits = getCallee(call)->mayReturnForeign;
          holdsBuffer(result) && bits[result.getResultNumber()])
        foreign.push_back(result);
  for (Piece &piece : function.pieces) {
    if (piece.kind == Piece::Buffer)
      planned.push_back(piece.op->getResult(0));
    else if (piece.kind == Piece::Loan)
      for (unsigned result :
           getCallee(piece.op)->storages[piece.index]->results.set_bits())
        planned.push_back(piece.op->getResult(result));
  }

  FunctionOpInterface op = flow.function;
  function.mayReturnForeign.resize(op.getNumResults(), op.isExternal());
  for (Value value : foreign)
    for (unsigned result : flow.getUses(value).results.set_bits())
      function.mayReturnForeign.set(result);
  llvm::append_range(foreign, arguments);
  DenseSet<Value> inStorage = flow.findAliases(planned);
  DenseSet<Value> elsewhere = flow.findAliases(foreign);
  for (Operation *free : flow.frees)
    if (Value buffer = free->getOperand(0); inStorage.contains(buffer))
      (elsewhere.contains(buffer) ? function.doubtfulFrees
                                  : function.needlessFrees)
          .push_back(free);
}

/// Callers look for the size of a workspace under one name only.
LogicalResult Planner::checkNames(FunctionPlan &function) {
  Operation *op = function.flow.function;
  if (function.arena != Arena::Argument)
    return success();
  for (Piece *storage : function.storages)
    if (std::string name = function.getName(*storage, sizeSuffix);
        symbols.getSymbolTable(op->getParentOp()).lookup(name))
      return emitError(op->getLoc(),
                       "cannot publish the size of the workspace: @")
             << name << " exists already";
  return success();
}

LogicalResult Planner::run() {
  for (FunctionGraph::Node *node : graph.getPostOrder()) {
    auto getFlow = [&](Operation *call) -> const Flow * {
      FunctionPlan *callee = getCallee(call);
      return callee && isTransparent(call, callee->flow.function)
                 ? &callee->flow
                 : nullptr;
    };
    FunctionPlan &function = plan.emplace_back(node->op, getFlow);
    byOp[node->op] = &function;
  }
  for (FunctionPlan &function : llvm::reverse(plan))
    chooseConvention(function);
  for (FunctionPlan &function : plan) {
    for (Operation *op : function.flow.allocations)
      addAllocation(function, cast<memref::AllocOp>(op));
    for (Operation *call : function.flow.calls)
      addLoans(function, call);
    sortFrees(function);
    if (failed(layOut(function, options)) || failed(checkNames(function)))
      return failure();
  }
  return success();
}

LogicalResult plan_memory::makePlan(Operation *module,
                                    const PlanOptions &options, Plan &plan) {
  return Planner(module, options, plan).run();
}
