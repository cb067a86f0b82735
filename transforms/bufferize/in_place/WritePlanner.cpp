// The in-place decisions for single ops and for the function as a whole.

#include "WritePlanner.h"

#include "braid/transforms/bufferize/analysis/MemRefs.h"
#include "mlir/Analysis/Liveness.h"
#include "mlir/Analysis/TopologicalSortUtils.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::braid::bufferize;
using bufferization::BufferRelation;
using bufferization::MaterializeInDestinationOp;

void WritePlanner::visit(Operation *op) {
  if (std::optional<Insertion> insertion = matchInsertion(op)) {
    visitInsertion(op, *insertion);
  } else if (auto materialize = dyn_cast<MaterializeInDestinationOp>(op);
             materialize && op->getNumResults() &&
             getView(materialize.getSource()).isUndefined) {
    plan.finishedInsertions.push_back(op);
    define(op->getResult(0), getView(materialize.getDest()));
  } else if (isa<AwaitOpInterface>(op) || isTaskCast(op)) {
    for (Value result : op->getResults())
      if (holdsTensor(result))
        define(result, makeView(result, getView(op->getOperand(0)).buffer));
  } else if (completion.findTaskEnd(op)) {
    visitTask(cast<TaskOpInterface>(op));
  } else if (std::optional<ControlFlow> flow = matchGenericControlFlow(op)) {
    flow->isLoop() ? visitLoop(*flow) : visitBranch(*flow);
  } else if (auto hidden = dyn_cast<HiddenOp>(op)) {
    visitHidden(hidden);
  } else {
    visitOp(op);
  }
  if (auto held = heldUntil.find(op); held != heldUntil.end())
    llvm::for_each(held->second, drop);
}

WritePlanner::Verdict WritePlanner::checkWrite(OpOperand &write, Uses &uses) {
  View view = getView(write.get());
  if (auto op = dyn_cast<MaterializeInDestinationOp>(write.getOwner());
      op && view.buffer->isWritable() && getView(op.getSource()).isAt(view))
    return {};
  auto isHarmless = [&](OpOperand &other) {
    return getView(other.get()).isAt(view) &&
           !semantics.getAccess(other).writes &&
           semantics.isElementwise(write, other);
  };
  return check(write, Claim::Written, uses, isHarmless);
}

void WritePlanner::visitOp(Operation *op) {
  Uses uses = getUses(op);
  Function *callee = semantics.functions.getCallee(op);
  if (callee && !callee->mayAlias())
    callee = nullptr;
  SmallVector<SmallVector<View, 1>> aliases(op->getNumResults());
  for (OpOperand &operand : op->getOpOperands()) {
    Access access = semantics.getAccess(operand);
    if (!access.touches || !isTensor(operand.get()))
      continue;
    bufferization::AliasingValueList results = semantics.getAliases(operand);
    auto isInSamePlace = [&](bufferization::AliasingValue alias) {
      return (access.writes || callee) &&
             alias.relation == BufferRelation::Equivalent &&
             alias.value.getType() == operand.get().getType();
    };
    bool carries = access.writes && passesTensorsThroughRegions(op);

    Verdict verdict = access.writes ? checkWrite(operand, uses) : Verdict();
    // A result that counts as new may really lie in the operand's buffer.
    if (!verdict.conflict && verdict.isPartial && (carries || callee) &&
        llvm::any_of(op->getResults(), holdsTensor) &&
        llvm::none_of(results, isInSamePlace))
      verdict.conflict = Note{Reason::SliceMoves};
    plan.hasForcedWrite |= access.mustBeInPlace;
    // Whether anybody can tell where a tensor is materialized shows later.
    if (verdict.conflict && access.mustBeInPlace &&
        !isa<MaterializeInDestinationOp>(op)) {
      plan.refusals.emplace_back(&operand, *verdict.conflict);
    } else if (verdict.conflict) {
      moveOut(operand, *verdict.conflict, access.reads);
      continue;
    }

    View view = getView(operand.get());
    view.isUndefined =
        (view.isUndefined && !access.writes) || isa<DiscardOp>(op);
    for (auto alias : results) {
      View aliased = view;
      if (!isInSamePlace(alias)) {
        if (carries)
          continue;
        aliased.subset = subsets.getViewed(view.subset, operand, alias.value);
        if (aliased.subset != view.subset ||
            alias.value.getType() != operand.get().getType())
          aliased.origin = alias.value;
      } else if (callee) {
        plan.forwards.push_back({alias.value, nullptr, &operand});
      }
      aliases[cast<OpResult>(alias.value).getResultNumber()].push_back(aliased);
    }
    if (auto toBuffer = dyn_cast<bufferization::ToBufferOp>(op)) {
      hold(view.buffer, op);
      heldUntil[findLastReader(toBuffer)].push_back(view.buffer);
    }
  }

  visitRegions(op);

  for (auto [result, views] : llvm::zip_equal(op->getResults(), aliases)) {
    if (!holdsTensor(result))
      continue;
    if (views.size() == 1) {
      define(result, views[0]);
    } else if (!views.empty()) {
      auto getBuffer = [](const View &view) { return view.buffer; };
      define(result,
             makeView(result,
                      merge(result, llvm::map_to_vector(views, getBuffer))));
    } else {
      View view = isTaskValue(result) || semantics.isWritable(result)
                      ? makeView(result)
                      : makeView(result, Reason::ReadOnly);
      auto allocation = dyn_cast<bufferization::AllocTensorOp>(op);
      view.isUndefined = isa<FreshOp, tensor::EmptyOp>(op) ||
                         (allocation && !allocation.getCopy());
      define(result, view);
    }
  }
}

void WritePlanner::visitHidden(HiddenOp op) {
  visitRegions(op);
  SmallVector<Buffer *> viewed;
  for (Value value : getViewedByHidden(op))
    if (isTensor(value))
      viewed.push_back(getView(value).buffer);
  for (Value result : llvm::make_filter_range(op.getResults(), isTensor)) {
    Buffer *buffer = merge(result, viewed);
    buffer->whyReadOnly = Reason::StaysTensor;
    define(result, makeView(result, buffer));
  }
}

/// The extraction, just for this, of the slice that `insertion` puts back.
static Operation *findOrigin(Operation *insertion) {
  for (Value value = insertion->getOperand(0); value.hasOneUse();) {
    OpOperand *earlier = getUpdatedOperand(value);
    if (auto cast = value.getDefiningOp<tensor::CastOp>())
      earlier = &cast.getSourceMutable();
    if (!earlier) {
      auto slice = value.getDefiningOp<tensor::ExtractSliceOp>();
      return slice && slice->getBlock() == insertion->getBlock() &&
                     slice.getSource() == insertion->getOperand(1) &&
                     isInverse(slice, insertion)
                 ? slice
                 : nullptr;
    }
    value = earlier->get();
  }
  return nullptr;
}

void WritePlanner::visitInsertion(Operation *op, Insertion insertion) {
  auto [source, dest] = insertion;
  View part = getView(source->get()), whole = getView(dest->get());
  const Subset *place = subsets.getAccessed(whole.subset, *dest);
  bool isParallel = op->getNumResults() == 0;
  auto mayOverlap = [&](const View &other) {
    return part.buffer == other.buffer
               ? !areDisjoint(part.subset, other.subset)
               : llvm::is_contained(part.buffer->bases, other.buffer);
  };

  if (part.isUndefined ||
      (part.buffer == whole.buffer && areSameMemory(part.subset, place))) {
    plan.finishedInsertions.push_back(op);
  } else {
    Uses uses = getUses(op);
    size_t numObstacles = plan.obstacles.size();
    Verdict verdict = isParallel ? Verdict()
                                 : check(*dest, Claim::Written, uses,
                                         [](OpOperand &) { return true; });
    // A reshape of the place is that place, or a copy of it.
    bool isReshaped = part.buffer == whole.buffer &&
                      part.subset->getBase() == place->getBase();
    if (verdict.conflict) {
      moveOut(*dest, *verdict.conflict, semantics.getAccess(*dest).reads);
      if (Operation *extraction = findOrigin(op);
          extraction && part.buffer != whole.buffer &&
          plan.obstacles.size() == numObstacles && plan.outOfPlace[dest].isCopy)
        plan.lateCopies.push_back({extraction, op, *verdict.conflict});
      whole = makeView(op->getResult(0));
    } else if (!isReshaped && mayOverlap({whole.buffer, place, nullptr})) {
      moveOut(*source, {Reason::SliceOverlaps});
    }
    // Parallel insertions take effect together, but are made one by one.
    if (isParallel && (insertedInto.size() > maxSearched ||
                       llvm::any_of(insertedInto, mayOverlap)))
      moveOut(*source, {Reason::ParallelInsertion});
    if (isParallel)
      insertedInto.push_back({whole.buffer, place, nullptr});
  }
  whole.isUndefined &= part.isUndefined;
  if (!isParallel)
    define(op->getResult(0), whole);
}

void WritePlanner::exitExclusively(Operation *terminator) {
  Uses uses = getUses(terminator);
  for (OpOperand &operand : terminator->getOpOperands()) {
    if (!isTensor(operand.get()) || operand.get().getDefiningOp<GiveOp>() ||
        isHidden(terminator))
      continue;
    // An internal function may return as it is an argument that it only reads.
    Buffer *buffer = getView(operand.get()).buffer;
    if (terminator->getParentOp() != function.op || buffer->isWritable() ||
        !arguments.contains(buffer))
      consume(operand, uses);
  }
  for (Value value : getDyingAt(terminator))
    kill(value);
}

void WritePlanner::visitBlock(Block &block, ArrayRef<Value> handed) {
  for (Value argument : block.getArguments())
    if (holdsTensor(argument) && !getView(argument).buffer)
      define(argument, semantics.isWritable(argument)
                           ? makeView(argument)
                           : makeView(argument, Reason::ReadOnly));
  if (!block.mightHaveTerminator()) {
    for (Operation *wrapped : getWrappedOps(block))
      visitRegions(wrapped);
    return;
  }
  walk(block, handed);
  Operation *terminator = block.getTerminator();
  visitRegions(terminator);
  insertedInto.clear();
  for (Region &inner : terminator->getRegions())
    if (!inner.empty() && !inner.front().mightHaveTerminator())
      for (Operation &nested : inner.front())
        visit(&nested);
  exitExclusively(terminator);
}

/// These regions may run any number of times, even at once.
void WritePlanner::visitRegions(Operation *op) {
  for (Region &region : op->getRegions())
    if (!region.empty())
      for (Block *block : getBlocksSortedByDominance(region))
        visitBlock(*block);
}

/// Only the function's arguments are writable tensors that several blocks see.
void WritePlanner::visitBody() {
  Region &body = function.op.getFunctionBody();
  SmallVector<Value> writable = llvm::filter_to_vector(
      ValueRange(body.getArguments()), [&](Value argument) {
        return holdsTensor(argument) && getView(argument).buffer->isWritable();
      });
  if (body.hasOneBlock() || writable.empty())
    return visitRegions(function.op);

  Liveness liveness(function.op);
  for (Block *block : getBlocksSortedByDominance(body)) {
    SmallVector<Buffer *> needed;
    for (Value argument : writable)
      if (liveness.getLiveOut(block).contains(argument))
        hold(needed.emplace_back(getView(argument).buffer),
             block->getTerminator());
    visitBlock(*block, writable);
    llvm::for_each(needed, drop);
  }
}

void WritePlanner::defineArgument(BlockArgument argument) {
  unsigned index = argument.getArgNumber();
  if (function.isInternal) {
    function.ignoresArgument[index] =
        updates.overwritten.contains(argument) &&
        llvm::all_of(argument.getUses(), [&](OpOperand &use) {
          Access access = semantics.getAccess(use);
          return !access.touches || (access.writes && !access.reads);
        });
    function.writesArgument[index] =
        updates.updated.contains(argument) || function.ignoresArgument[index];
  }
  define(argument,
         function.writesArgument[index] && isTensor(argument)
             ? makeView(argument)
             : makeView(argument, function.keepsSignature ? Reason::StaysTensor
                                                          : Reason::Borrowed));
  if (function.mayAlias())
    arguments[getView(argument).buffer] = argument;
}

std::optional<Function::Alias> WritePlanner::findArgument(Value result) {
  View view = getView(result);
  BlockArgument argument = arguments.lookup(view.buffer);
  if (!argument)
    return std::nullopt;
  bool isSame =
      view.isAt(getView(argument)) && result.getType() == argument.getType();
  // Any other view of a written argument is all that is left of it.
  if (!isSame && view.buffer->isWritable())
    return std::nullopt;
  return {{argument.getArgNumber(), isSame}};
}

/// A result that lies in an argument need not be given.
void WritePlanner::returnArguments() {
  for (auto [result, alias] :
       llvm::zip_equal(function.op.front().getTerminator()->getOperands(),
                       function.aliasedArgument)) {
    alias.reset();
    auto give = result.getDefiningOp<GiveOp>();
    if (!give || !isTensor(result))
      continue;
    View view = getView(give.getSource());
    BlockArgument argument = arguments.lookup(view.buffer);
    if (!argument)
      continue;
    alias = {argument.getArgNumber(),
             view.isAt(getView(argument)) &&
                 result.getType() == argument.getType()};
    if (alias->isSame)
      plan.forwards.push_back({result, argument});
    plan.needlessGives.push_back(give);
  }
}

InPlacePlan WritePlanner::run() {
  FunctionOpInterface op = function.op;
  for (BlockArgument argument : op.getArguments())
    if (holdsTensor(argument))
      defineArgument(argument);
  visitBody();

  // Callers need not mind a write that is allowed but never made. Another body
  // may be linked in the place of a weak one.
  if (!function.isInternal && !op->hasAttr("llvm.linkage"))
    for (BlockArgument argument : op.getArguments())
      if (isTensor(argument) && !getView(argument).buffer->isWritten)
        function.writesArgument.reset(argument.getArgNumber());
  if (function.isInternal)
    for (auto [result, alias] :
         llvm::zip_equal(op.front().getTerminator()->getOpOperands(),
                         function.aliasedArgument))
      alias = isTensor(result.get()) && !isOutOfPlace(result)
                  ? findArgument(result.get())
                  : std::nullopt;
  if (function.mayReturnArguments)
    returnArguments();
  return std::move(plan);
}
