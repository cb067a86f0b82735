#include "Arguments.h"

#include "braid/transforms/bufferize/analysis/Lifetimes.h"
#include "braid/transforms/bufferize/analysis/Semantics.h"
#include "braid/transforms/bufferize/ir/Ops.h"
#include "mlir/Dialect/Async/IR/Async.h"

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::braid::bufferize;
using Node = FunctionGraph::Node;

/// The most values that a search follows.
static constexpr size_t maxFollowed = 256;

static bool maySuspend(FunctionOpInterface function) {
  auto visit = [](Operation *op) {
    return WalkResult(
        failure(isa<AwaitOpInterface, CallOpInterface>(op) ||
                (isa_and_present<async::AsyncDialect>(op->getDialect()) &&
                 !isa<async::FuncOp, async::ReturnOp>(op))));
  };
  return isa<async::FuncOp>(function) && function->walk(visit).wasInterrupted();
}

/// Whether `argument` would be copied if it were borrowed.
static bool isUpdatedOrReturned(Value argument, const Semantics &semantics) {
  SetVector<Value> names;
  names.insert(argument);
  for (size_t i = 0; i < std::min(names.size(), maxFollowed); ++i) {
    for (OpOperand &use : names[i].getUses()) {
      Operation *user = use.getOwner();
      bool isExit = user->hasTrait<OpTrait::IsTerminator>();
      Access access = semantics.getAccess(use);
      if ((access.writes && access.reads) ||
          (isExit &&
           user->getParentOp() == argument.getParentBlock()->getParentOp()))
        return true;
      Function *callee = semantics.functions.getCallee(user);
      if (callee && getArgumentNumber(use) < callee->op.getArguments().size())
        names.insert(callee->op.getArgument(getArgumentNumber(use)));
      forEachFlow(isExit ? user->getParentOp() : user,
                  [&](OpOperand &from, Value to) {
                    if (&from == &use)
                      names.insert(to);
                  });
    }
  }
  return false;
}

namespace {
class Handover {
public:
  explicit Handover(Functions &functions) : semantics(functions) {}

  /// Whether each level of the recursion can pass its buffer on to the next.
  bool paysOff(const Node &node, BlockArgument argument) {
    auto isLastUse = [&](const FunctionGraph::Call &call) {
      return call.caller->component != node.component ||
             isFinalUse(getOperand(call, argument),
                        getLifetimes(call.caller->op));
    };
    return isa<RankedTensorType>(argument.getType()) &&
           isUpdatedOrReturned(argument, semantics) &&
           llvm::all_of(node.callers, isLastUse);
  }

  static OpOperand &getOperand(FunctionGraph::Call call,
                               BlockArgument argument) {
    return call.op.getArgOperandsMutable()[argument.getArgNumber()];
  }

private:
  const Lifetimes &getLifetimes(Operation *function) {
    auto isUse = [&](OpOperand &use) {
      return semantics.getAccess(use).touches;
    };
    return lifetimes.try_emplace(function, function, isUse).first->second;
  }

  Semantics semantics;
  DenseMap<Operation *, Lifetimes> lifetimes;
};
} // namespace

LogicalResult bufferize::handOverArguments(const FunctionGraph &graph,
                                           Functions &functions) {
  Handover handover(functions);
  SmallVector<std::pair<const Node *, BlockArgument>> taken;
  SmallVector<Value> copied;
  for (Node *node : graph.getPostOrder()) {
    Function &function = *functions.lookup(node->op);
    if (!function.hasWork)
      continue;
    bool knowsCallers = function.knowsCallers;
    bool outlivesCall = maySuspend(node->op);
    for (BlockArgument argument : node->op.getArguments()) {
      if (!holdsTensor(argument) || argument.use_empty())
        continue;
      if (outlivesCall && !knowsCallers && isTaskValue(argument))
        return node->op.emitOpError(
            "cannot be bufferized: it would use the tensor in a task value "
            "after it "
            "returns; make it private, or pass the tensor itself");
      if (outlivesCall && !knowsCallers)
        copied.push_back(argument);
      else if (outlivesCall ||
               (node->isRecursive && knowsCallers &&
                !function.writesArgument[argument.getArgNumber()] &&
                handover.paysOff(*node, argument)))
        taken.emplace_back(node, argument);
    }
  }

  for (auto [node, argument] : taken) {
    for (const FunctionGraph::Call &call : node->callers)
      wrapUse<GiveOp>(Handover::getOperand(call, argument), {Reason::Argument});
    take(argument);
  }
  // The body runs in the caller's thread up to its first await.
  for (Value argument : copied)
    wrapDefinition<CopyOp>(argument, {Reason::AsyncArgument});
  return success();
}
