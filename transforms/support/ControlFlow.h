// One view of all structured control flow, so that a transform is written
// once for every kind of branch and loop.

#ifndef BRAID_TRANSFORMS_SUPPORT_CONTROLFLOW_H
#define BRAID_TRANSFORMS_SUPPORT_CONTROLFLOW_H

#include "mlir/IR/Operation.h"

namespace mlir::braid {

using Edge = MutableArrayRef<OpOperand>;

inline SmallVector<Value> getValues(Edge edge) {
  return llvm::map_to_vector(edge, [](OpOperand &use) { return use.get(); });
}

/// A branch or a sequential loop whose regions have one block each.
class ControlFlow {
public:
  enum Kind {
    /// Runs exactly one of its regions, once.
    Branch,
    /// Repeats one region. The results are the last carried values.
    For,
    /// Alternates two regions. The first passes values to the second, or out.
    While
  };

  static std::optional<ControlFlow> match(Operation *op);

  /// Gives each empty region of the branch `op`, such as a missing `else`, a
  /// block that only yields, so that the branch can have results.
  static ControlFlow completeBranch(Operation *op);

  bool isLoop() const { return kind != Branch; }
  Block &getBlock(unsigned index) const { return op->getRegion(index).front(); }

  /// The carried values of a loop, and the two edges that set them.
  Block::BlockArgListType getHead() const;
  Edge getEntry() const;
  Edge getBackEdge() const;

  /// The edges that set the results of a branch or a while loop.
  SmallVector<Edge, 2> getExits() const;

  /// Gives a loop other initial values, however many.
  void setEntry(ValueRange values) const;

  // To carry more values, extend each edge and each place that the edges lead
  // to, in any order. The accessors above hold again once all agree.

  /// Starts a loop with `inits` too. Returns the arguments that receive them.
  ValueRange extendHead(ValueRange inits) const;
  /// Returns the new arguments of a while loop's second region.
  ValueRange extendSecondRegion(TypeRange types) const;
  /// Makes the terminator of region `index` pass `values` too.
  void extendTerminator(unsigned index, ValueRange values) const;
  /// Returns the new results. `op` is replaced, and its regions are moved.
  ValueRange extendResults(TypeRange types);

  Operation *op;
  Kind kind;
};

/// Whether `op` passes a token or a task value from one dialect to another, as
/// `--convert-to-braid` does around the `async` ops that Braid lacks.
bool isTaskCast(Operation *op);

/// Calls `callback` for each value that `op`, as control flow, a task or an
/// await, merely hands on, with the place where it arrives. Returns false for
/// any other op.
bool forEachFlow(Operation *op,
                 function_ref<void(OpOperand &from, Value to)> callback);

/// The ops of a block without a terminator, less nested functions. They have no
/// tensors themselves, but their regions may, as in a loop under `omp.wsloop`.
SmallVector<Operation *> getWrappedOps(Block &block);

} // namespace mlir::braid

#endif // BRAID_TRANSFORMS_SUPPORT_CONTROLFLOW_H
