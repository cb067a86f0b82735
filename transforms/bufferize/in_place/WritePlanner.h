#ifndef BRAID_TRANSFORMS_BUFFERIZE_IN_PLACE_WRITEPLANNER_H
#define BRAID_TRANSFORMS_BUFFERIZE_IN_PLACE_WRITEPLANNER_H

#include "Aliasing.h"
#include "Demand.h"
#include "Plan.h"
#include "Updates.h"
#include "braid/transforms/bufferize/analysis/Slices.h"
#include "braid/transforms/support/Completion.h"

namespace mlir::braid::bufferize {

/// The walk that makes an `InPlacePlan`. A write stays in place if no live
/// value needs the elements that it changes. It changes no IR, but fills in
/// what the callers of an internal function need to know, so callees must come
/// first.
class WritePlanner : public AliasTracker {
public:
  WritePlanner(Function &function, const Semantics &semantics,
               const Lifetimes &lifetimes)
      : AliasTracker(lifetimes), function(function), semantics(semantics),
        updates(function, semantics, lifetimes),
        demand(function.op, semantics, subsets) {}

  InPlacePlan run();

private:
  /// The operands through which one op may use each buffer.
  using Uses = llvm::SmallDenseMap<Buffer *, SmallVector<OpOperand *, 2>>;
  using Harmless = function_ref<bool(OpOperand &)>;

  /// What an operand asks for: the elements that it writes, or all of its
  /// buffer, because that goes where it cannot be followed.
  enum class Claim { Written, WholeBuffer };
  struct Verdict {
    std::optional<Note> conflict;
    /// Other values go on using other parts of the buffer.
    bool isPartial = false;
  };

  // Conflicts.cpp
  Uses getUses(Operation *op);
  Verdict check(OpOperand &write, Claim claim, Uses &uses,
                Harmless isHarmless = nullptr);
  Note explain(Value live, Buffer *buffer, Operation *op);
  void noteObstacles(OpOperand &write, ArrayRef<Value> inTheWay);
  void moveOut(OpOperand &operand, Note note, bool needsContents = true);
  bool isOutOfPlace(OpOperand &operand) {
    return plan.outOfPlace.contains(&operand);
  }
  void consume(OpOperand &operand, Uses &uses, Harmless isHarmless = nullptr);

  // WritePlanner.cpp
  void visit(Operation *op) override;
  void visitOp(Operation *op);
  void visitHidden(HiddenOp op);
  Verdict checkWrite(OpOperand &write, Uses &uses);
  void visitInsertion(Operation *op, Insertion insertion);
  void visitRegions(Operation *op);
  void visitBlock(Block &block, ArrayRef<Value> handed = {});
  void visitBody();
  void defineArgument(BlockArgument argument);
  void exitExclusively(Operation *terminator);
  std::optional<Function::Alias> findArgument(Value result);
  void returnArguments();

  // PlanControlFlow.cpp
  struct Loop;
  void visitBranch(ControlFlow flow);
  void visitTask(TaskOpInterface task);
  void visitLoop(ControlFlow flow);
  void enterLoop(Loop &loop);
  void separateInits(const Loop &loop);
  void closeLoop(Loop &loop);
  void leaveLoop(Loop &loop);

  Function &function;
  const Semantics &semantics;
  Updates updates;
  Demand demand;
  Completion completion;
  /// What tasks and memrefs read, by the op after which they no longer do.
  DenseMap<Operation *, SmallVector<Buffer *>> heldUntil;
  /// The arguments that results may lie in, by their buffers.
  DenseMap<Buffer *, BlockArgument> arguments;
  /// What the parallel insertions of one terminator have written so far.
  SmallVector<View> insertedInto;
  InPlacePlan plan;
};

} // namespace mlir::braid::bufferize

#endif // BRAID_TRANSFORMS_BUFFERIZE_IN_PLACE_WRITEPLANNER_H
