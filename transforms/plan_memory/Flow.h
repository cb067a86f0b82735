#ifndef BRAID_TRANSFORMS_PLAN_MEMORY_FLOW_H
#define BRAID_TRANSFORMS_PLAN_MEMORY_FLOW_H

#include "Obstacle.h"
#include "Timeline.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "llvm/ADT/SmallBitVector.h"

namespace mlir::braid::plan_memory {

/// What happens to the memory of a value, under any of its later names.
struct Uses {
  Span accessed, freed;
  /// The start of the outermost loop whose back edge it crosses.
  int64_t carriedFrom = std::numeric_limits<int64_t>::max();
  Obstacle obstacle;
  /// A use that cannot be followed, so that only a free ends the life.
  Obstacle untracked;
  /// Its address goes into a list, which is read until some free.
  Obstacle addressed;
  /// The results of the function that it may be.
  llvm::SmallBitVector results;

  /// Returns whether `other` added anything.
  bool include(const Uses &other);
};

/// The graph of the memrefs of one function: an edge leads from a value to each
/// that may see the same memory because of it.
class Flow {
public:
  /// Gives the flow of a call's callee, or null if that is not known.
  using GetCallee = function_ref<const Flow *(Operation *call)>;
  Flow(FunctionOpInterface function, GetCallee getCallee);

  const Uses &getUses(Value value) const { return nodes[ids.at(value)].uses; }

  /// Whether each path from the definition of `value` frees it.
  bool isSurelyFreed(Value value) const;

  /// The carried values that may still hold an earlier `value` when it is
  /// defined again. Nothing if they cannot be told apart at run time.
  std::optional<SmallVector<Value>> findHolders(Value value) const;

  /// The values that may see the memory of any of `sources`.
  DenseSet<Value> findAliases(ArrayRef<Value> sources) const;

  FunctionOpInterface function;
  Timeline timeline;
  /// Each `memref.dealloc`, each `memref.alloc`, and each call of a known
  /// callee, in order.
  SmallVector<Operation *> frees, allocations, calls;
  /// The other values that bring in memory which the program may free.
  SmallVector<Value> foreign;

private:
  struct Node {
    Value value;
    Uses uses = {};
    SmallVector<unsigned, 1> predecessors = {}, successors = {};
  };

  unsigned getId(Value value);
  void note(Value value, const Uses &uses);
  void connect(Value from, Value to);
  void handOn(OpOperand &from, Value to);

  void visit(Operation *op, const Flow *callee);
  void visitUse(OpOperand &use, const Flow *callee);
  void visitUser(OpOperand &use, const Flow *callee, Uses &uses);
  void visitArgument(OpOperand &use, const Flow &callee, Uses &uses);
  void propagate();
  bool isSurelyFreed(Value value, Block *block,
                     DenseSet<std::pair<Value, Block *>> &assumed,
                     unsigned &budget) const;

  std::vector<Node> nodes;
  DenseMap<Value, unsigned> ids;
  /// Where control flow takes an operand.
  DenseMap<OpOperand *, SmallVector<Value, 2>> targets;
  DenseSet<Value> connected;
  SmallVector<Value> poisons;
  DenseSet<Value> mayBePoison;
};

} // namespace mlir::braid::plan_memory

#endif // BRAID_TRANSFORMS_PLAN_MEMORY_FLOW_H
