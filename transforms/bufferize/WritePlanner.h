#ifndef BRAID_TRANSFORMS_BUFFERIZE_WRITEPLANNER_H
#define BRAID_TRANSFORMS_BUFFERIZE_WRITEPLANNER_H

#include "Aliasing.h"
#include "InPlace.h"
#include "Partitions.h"
#include "Slices.h"

namespace mlir::braid::bufferize {

/// The walk that makes an `InPlacePlan`.
class WritePlanner : AliasTracker {
public:
  WritePlanner(Function &function, const Semantics &semantics,
               const Lifetimes &lifetimes,
               DenseMap<Operation *, Operation *> pairs,
               DenseMap<Operation *, Partition> partitions)
      : AliasTracker(lifetimes), function(function), semantics(semantics),
        slicePairs(std::move(pairs)), partitions(std::move(partitions)),
        updated(findUpdatedValues(function, semantics, lifetimes)) {}

  FailureOr<InPlacePlan> run();

private:
  /// The operands through which one op uses each buffer.
  using Uses = llvm::SmallDenseMap<Buffer *, SmallVector<OpOperand *, 2>>;
  using Harmless = function_ref<bool(OpOperand &)>;

  /// An extraction or insertion of a partition that has been split.
  struct Part {
    const Partition *partition;
    Buffer *whole;
    Operation *lead;
  };

  void visit(Operation *op) override;
  void visitOp(Operation *op);
  void visitRegions(Operation *op);
  void visitBranch(ControlFlow flow);
  void visitLoop(ControlFlow flow);
  void visitTask(TaskOpInterface task);

  void visitInsertion(Operation *op, Insertion insertion);
  void split(const Partition &partition);
  void extractPart(Operation *op, const Part &part);
  void insertPart(Operation *op, Insertion insertion, const Part &part);
  void findObstacles(OpOperand &write, Buffer *buffer, unsigned openSlices,
                     function_ref<bool(Value)> isInTheWay);
  bool liesOutside(const View &view, Operation *slice, Value whole);
  bool isReshaped(const View &view, Operation *extraction);

  Uses getUses(Operation *op);
  std::optional<Note> findConflict(OpOperand &write, Uses &uses,
                                   Harmless isHarmless = nullptr);
  Note explainUsers(Buffer *buffer, Operation *op,
                    function_ref<bool(Value)> isIgnored);
  void detour(OpOperand &operand, Note note, bool needsContents = true);
  bool hasDetour(OpOperand &operand) { return plan.detours.contains(&operand); }
  void consume(OpOperand &operand, Uses &uses, Harmless isHarmless = nullptr);
  void leaveSlices(OpOperand &operand);
  void exitExclusively(Operation *terminator);
  void separateInits(ControlFlow flow, ArrayRef<unsigned> shared);
  std::optional<Function::Alias> findArgument(const View &view);

  Function &function;
  const Semantics &semantics;
  DenseMap<Operation *, Operation *> slicePairs;
  DenseMap<Operation *, Partition> partitions;
  DenseMap<Operation *, Part> parts;
  TaskEnds taskEnds;
  DenseSet<Value> updated;
  /// What tasks, memrefs and later extractions read, by the op after which they
  /// no longer do.
  DenseMap<Operation *, SmallVector<Buffer *>> heldUntil;
  /// The arguments that an internal function only reads, and may return as is.
  DenseMap<Buffer *, unsigned> returnable;
  /// What the parallel insertions of one terminator have written so far.
  SmallPtrSet<Buffer *, 4> insertedInto;
  InPlacePlan plan;
  bool hasForcedWrite = false;
  bool hasError = false;
};

} // namespace mlir::braid::bufferize

#endif // BRAID_TRANSFORMS_BUFFERIZE_WRITEPLANNER_H
