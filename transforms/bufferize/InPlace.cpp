#include "MixedIR.h"
#include "Tiles.h"
#include "WritePlanner.h"
#include "mlir/Analysis/TopologicalSortUtils.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::braid::bufferize;
using bufferization::BufferRelation;

//===----------------------------------------------------------------------===//
// The rule
//===----------------------------------------------------------------------===//

WritePlanner::Uses WritePlanner::getUses(Operation *op) {
  Uses uses;
  for (OpOperand &operand : op->getOpOperands())
    if (semantics.getAccess(operand).touches)
      uses[getView(operand.get()).buffer].push_back(&operand);
  return uses;
}

/// `write` is safe if each user of its buffer is a slice that it lies within,
/// or a value that dies here after uses that the write cannot disturb.
std::optional<Note> WritePlanner::findConflict(OpOperand &write, Uses &uses,
                                               Harmless isHarmless) {
  Operation *op = write.getOwner();
  View view = getView(write.get());
  Buffer *buffer = view.buffer;
  if (!buffer->isWritable())
    return Note{buffer->readOnlyReason, view.origin.getLoc()};

  auto isDisturbed = [&](OpOperand &use) {
    return &use != &write && !hasDetour(use) &&
           !(isHarmless && isHarmless(use));
  };
  auto diesHere = [&](Value value) {
    return diesAt(value, op) && !lifetimes.isCapturedBy(value, op);
  };
  auto isInTheWay = [&](Value value) {
    return !diesHere(value) || uses[buffer].size() > maxSearched ||
           llvm::any_of(uses[buffer], [&](OpOperand *use) {
             return use->get() == value && isDisturbed(*use);
           });
  };

  llvm::SmallDenseSet<Value> dying;
  // Later operands are undecided, so a conflict among many shows at once.
  for (OpOperand *use : llvm::reverse(uses[buffer])) {
    Value value = use->get();
    if (isDisturbed(*use)) {
      findObstacles(write, buffer, countOpenSlices(view), isInTheWay);
      return Note{"the op uses the same buffer through another operand"};
    }
    if (diesHere(value))
      dying.insert(value);
  }
  if (buffer->users == dying.size() + countOpenSlices(view))
    return std::nullopt;
  findObstacles(write, buffer, countOpenSlices(view), isInTheWay);
  return explainUsers(buffer, op,
                      [&](Value value) { return dying.contains(value); });
}

/// Names a user of `buffer` that keeps `op` from writing it.
Note WritePlanner::explainUsers(Buffer *buffer, Operation *op,
                                function_ref<bool(Value)> isIgnored) {
  if (Value live = findLiveValue(buffer, isIgnored)) {
    Operation *user = lifetimes.getLastUser(live, getHome(live));
    if (user == op)
      return Note{"the next iteration needs the same tensor", live.getLoc()};
    return Note{"the old contents are still needed",
                user ? user->getLoc() : live.getLoc()};
  }
  return Note{"a slice, task, memref or merged value still uses the buffer",
              (buffer->holder ? buffer->holder : op)->getLoc()};
}

void WritePlanner::detour(OpOperand &operand, Note note, bool needsContents) {
  needsContents &= !getView(operand.get()).isUndefined;
  plan.detours[&operand] = {needsContents ? Marker::Copy : Marker::Fresh, note};
}

/// Makes `operand` the only way to see its buffer from here on.
void WritePlanner::consume(OpOperand &operand, Uses &uses,
                           Harmless isHarmless) {
  if (std::optional<Note> conflict = findConflict(operand, uses, isHarmless))
    detour(operand, *conflict);
}

/// For a consumed operand whose buffer is about to be lost track of.
void WritePlanner::leaveSlices(OpOperand &operand) {
  if (!hasDetour(operand) && countOpenSlices(getView(operand.get())))
    detour(operand, {"the slice may not come back to where it was taken from"});
}

void WritePlanner::exitExclusively(Operation *terminator) {
  Uses uses = getUses(terminator);
  for (OpOperand &operand : terminator->getOpOperands()) {
    if (!isTensor(operand.get()) ||
        getMarker(operand.get().getDefiningOp()) == Marker::Give ||
        (terminator->getParentOp() == function.op &&
         returnable.contains(getView(operand.get()).buffer)))
      continue;
    consume(operand, uses);
    leaveSlices(operand);
  }
  for (Value value : getDyingAt(terminator))
    kill(value);
}

//===----------------------------------------------------------------------===//
// Single ops
//===----------------------------------------------------------------------===//

void WritePlanner::visit(Operation *op) {
  std::optional<Insertion> insertion = matchInsertion(op);
  if (auto found = partitions.find(op); found != partitions.end())
    split(found->second);
  if (auto found = parts.find(op); found != parts.end()) {
    insertion ? insertPart(op, *insertion, found->second)
              : extractPart(op, found->second);
  } else if (insertion) {
    visitInsertion(op, *insertion);
  } else if (isa<AwaitOpInterface>(op)) {
    for (Value result : op->getResults())
      if (isTensor(result))
        define(result, {getView(op->getOperand(0)).buffer, result});
  } else if (taskEnds.lookup(op)) {
    visitTask(cast<TaskOpInterface>(op));
  } else if (std::optional<ControlFlow> flow = matchOwnControlFlow(op)) {
    flow->isLoop() ? visitLoop(*flow) : visitBranch(*flow);
  } else {
    visitOp(op);
  }

  if (standsForEmpty(op)) {
    View view = getView(op->getResult(0));
    view.isUndefined = true;
    setView(op->getResult(0), view);
  }
  if (auto held = heldUntil.find(op); held != heldUntil.end())
    llvm::for_each(held->second, drop);
}

void WritePlanner::visitOp(Operation *op) {
  Uses uses = getUses(op);
  Function *callee = semantics.functions.getInternalCallee(op);
  SmallVector<SmallVector<View, 1>> aliases(op->getNumResults());
  for (OpOperand &operand : op->getOpOperands()) {
    Access access = semantics.getAccess(operand);
    if (!access.touches || !isTensor(operand.get()))
      continue;
    View view = getView(operand.get());
    auto isHarmless = [&](OpOperand &other) {
      if (auto slice = view.origin.getDefiningOp<tensor::ExtractSliceOp>())
        if (!semantics.getAccess(other).writes &&
            liesOutside(getView(other.get()), slice, slice.getSource()))
          return true;
      return getView(other.get()).origin == view.origin &&
             !semantics.getAccess(other).writes &&
             semantics.isElementwise(operand, other);
    };
    std::optional<Note> conflict =
        access.writes ? findConflict(operand, uses, isHarmless) : std::nullopt;
    hasForcedWrite |= access.mustBeInPlace;
    // Nobody can tell where a temporary is materialized.
    if (conflict && access.mustBeInPlace &&
        (view.buffer->isExposed ||
         !isa<bufferization::MaterializeInDestinationOp>(op))) {
      InFlightDiagnostic error = op->emitOpError("must write operand #");
      error << operand.getOperandNumber() << " in place, but "
            << conflict->reason;
      if (conflict->use)
        error.attachNote(Location(conflict->use)) << "see here";
      hasError = true;
    } else if (conflict) {
      detour(operand, *conflict, access.reads);
      continue;
    }

    bool isTracked = !op->getNumRegions() && !callee;
    auto addAlias = [&](OpResult result, bool isSameView) {
      isTracked |= isSameView;
      aliases[result.getResultNumber()].push_back(
          {view.buffer, isSameView ? view.origin : result, view.slice,
           view.isUndefined && !access.writes});
    };
    bool carries = access.writes && passesTensorsThroughRegions(op);
    for (auto alias : semantics.getAliases(operand)) {
      bool isSameView = (access.writes || callee) &&
                        alias.relation == BufferRelation::Equivalent &&
                        alias.value.getType() == operand.get().getType();
      if (isSameView || !carries)
        addAlias(cast<OpResult>(alias.value), isSameView);
      if (isSameView && callee)
        plan.forwards.push_back({alias.value, nullptr, &operand});
    }
    if (!isTracked && (carries || (callee && access.writes)))
      leaveSlices(operand);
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
      define(result, share(result, llvm::map_to_vector(views, getBuffer)));
    } else {
      bool isWritable = isTaskValue(result) || semantics.isWritable(result);
      View view = makeView(result, isWritable ? "" : "the tensor is read-only");
      view.isUndefined = isa<tensor::EmptyOp>(op);
      view.buffer->isExposed = isa<bufferization::ToTensorOp>(op);
      define(result, view);
    }
  }

  if (slicePairs.contains(op)) {
    View view = getView(op->getResult(0));
    view.slice = op;
    setView(op->getResult(0), view);
    openSlice(op);
  }
}

/// These regions may run any number of times, even at once.
void WritePlanner::visitRegions(Operation *op) {
  for (Region &region : op->getRegions()) {
    if (region.empty())
      continue;
    for (Block *next : getBlocksSortedByDominance(region)) {
      Block &block = *next;
      for (Value argument : block.getArguments())
        if (holdsTensor(argument) && !isAlive(argument))
          define(argument, makeView(argument, semantics.isWritable(argument)
                                                  ? ""
                                                  : "the tensor is read-only"));
      if (!block.mightHaveTerminator()) {
        for (Operation *wrapped : getWrappedOps(block))
          visitRegions(wrapped);
        continue;
      }
      walk(block);
      Operation *terminator = block.getTerminator();
      visitRegions(terminator);
      insertedInto.clear();
      for (Region &inner : terminator->getRegions())
        if (!inner.empty() && !inner.front().mightHaveTerminator())
          for (Operation &nested : inner.front())
            visit(&nested);
      exitExclusively(terminator);
    }
  }
}

//===----------------------------------------------------------------------===//
// The whole function
//===----------------------------------------------------------------------===//

std::optional<Function::Alias> WritePlanner::findArgument(const View &view) {
  if (auto origin = dyn_cast<BlockArgument>(view.origin))
    return {{origin.getArgNumber(), /*isSame=*/true}};
  if (auto found = returnable.find(view.buffer); found != returnable.end())
    return {{found->second, /*isSame=*/false}};
  return std::nullopt;
}

FailureOr<InPlacePlan> WritePlanner::run() {
  FunctionOpInterface op = function.op;
  bool isOneBlock = op.getFunctionBody().hasOneBlock();
  for (BlockArgument argument : op.getArguments()) {
    if (!holdsTensor(argument))
      continue;
    unsigned index = argument.getArgNumber();
    if (function.isInternal)
      function.writesArgument[index] = updated.contains(argument);
    // Lifetimes are known within a block only.
    bool isWritable =
        function.writesArgument[index] && isOneBlock && !isTaskValue(argument);
    define(argument,
           makeView(argument, isWritable
                                  ? ""
                                  : "the function only borrows the "
                                    "tensor; an argument marked "
                                    "bufferization.writable may change"));
    Buffer *buffer = getView(argument).buffer;
    buffer->isExposed = !function.isInternal;
    if (function.isInternal && !isWritable)
      returnable[buffer] = index;
  }
  visitRegions(op);

  if (function.isInternal)
    for (auto [result, alias] :
         llvm::zip_equal(op.front().getTerminator()->getOpOperands(),
                         function.aliasedArgument))
      alias = isTensor(result.get()) && !hasDetour(result)
                  ? findArgument(getView(result.get()))
                  : std::nullopt;
  // A copy of a slice could take a write that is meant for the slice itself.
  if (hasForcedWrite)
    plan.obstacles.clear();
  if (hasError)
    return failure();
  return std::move(plan);
}

FailureOr<InPlacePlan> bufferize::planInPlace(Function &function,
                                              const Semantics &semantics) {
  DenseMap<Operation *, Operation *> pairs;
  DenseMap<Operation *, Partition> partitions;
  if (function.hasInsertions) {
    pairs = findSlicePairs(function.op);
    partitions = findPartitions(function.op, semantics, pairs);
  }
  Lifetimes lifetimes(function.op, [&](OpOperand &operand) {
    if (!holdsTensor(operand.get()))
      return false;
    // The open slice stands in for the use by a paired insertion.
    Operation *op = operand.getOwner();
    std::optional<Insertion> insertion = matchInsertion(op);
    if (insertion && insertion->dest == &operand && pairs.contains(op))
      return false;
    return semantics.getAccess(operand).touches;
  });
  return WritePlanner(function, semantics, lifetimes, std::move(pairs),
                      std::move(partitions))
      .run();
}
