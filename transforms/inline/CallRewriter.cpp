#include "braid/transforms/inline/CallRewriter.h"

#include "braid/transforms/inline/Exceptions.h"
#include "braid/transforms/inline/StackMemory.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/IRMapping.h"

namespace mlir::braid::inlining {

/// The number of uses from which an operand is hidden from the LLVM dialect's
/// hook, which searches all users of each operand at every call.
static constexpr unsigned kManyUses = 16;

/// Puts `call` alone in a region that may have several blocks.
static void wrapInRegion(Operation *call) {
  OpBuilder builder(call);
  auto wrapper = scf::ExecuteRegionOp::create(builder, call->getLoc(),
                                              call->getResultTypes());
  call->replaceAllUsesWith(wrapper);
  builder.createBlock(&wrapper.getRegion());
  call->moveBefore(
      scf::YieldOp::create(builder, call->getLoc(), call->getResults()));
}

/// Returns whether it is less work to move what follows `op` out of its block
/// than to move the rest, with the block's arguments and predecessors. Takes no
/// longer than the lesser of the two.
static bool hasShortTail(Operation *op) {
  Block *block = op->getBlock();
  Block::iterator tail = op->getIterator();
  auto tailEndsWithin = [&](auto &&range) {
    return llvm::any_of(range, [&](auto &&) { return ++tail == block->end(); });
  };
  return tailEndsWithin(
             llvm::make_range(block->begin(), std::next(op->getIterator()))) ||
         tailEndsWithin(block->getUses()) ||
         llvm::any_of(block->getArguments(), [&](BlockArgument argument) {
           return tailEndsWithin(argument.getUses());
         });
}

/// Ends a block at `op`, and returns a block with the ops that followed it.
static Block *splitAfter(Operation *op) {
  Block *block = op->getBlock();
  Block::iterator rest = std::next(op->getIterator());
  if (hasShortTail(op))
    return block->splitBlock(rest);

  Block *head = OpBuilder(op->getContext()).createBlock(block);
  for (BlockArgument argument : block->getArguments())
    argument.replaceAllUsesWith(
        head->addArgument(argument.getType(), argument.getLoc()));
  block->eraseArguments(0, block->getNumArguments());
  block->replaceAllUsesWith(head);
  head->getOperations().splice(head->end(), block->getOperations(),
                               block->begin(), rest);
  return block;
}

/// Returns the block to which `block` does nothing but pass its arguments on.
static Block *findForwardingTarget(Block &block) {
  auto branch = dyn_cast<BranchOpInterface>(block.front());
  if (!branch || branch->getNumSuccessors() != 1 ||
      !isMemoryEffectFree(branch) || !branch->getAttrDictionary().empty() ||
      !llvm::equal(branch->getOperands(), block.getArguments()) ||
      !llvm::all_of(block.getArguments(), std::mem_fn(&Value::hasOneUse)))
    return nullptr;
  Block *target = branch->getSuccessor(0);
  return target->getArgumentTypes() == block.getArgumentTypes() ? target
                                                                : nullptr;
}

static DictionaryAttr getAttrsAt(ArrayAttr all, unsigned position,
                                 MLIRContext *context) {
  return all ? cast<DictionaryAttr>(all[position])
             : DictionaryAttr::get(context);
}

/// The inlining of one call.
class CallRewriter::Step {
public:
  Step(CallRewriter &rewriter, CallOpInterface call, CallableOpInterface callee,
       const Decision &decision)
      : rewriter(rewriter), hooks(rewriter.hooks), call(call), callee(callee),
        body(*callee.getCallableRegion()), movesBody(decision.movesBody),
        placement(decision.placement), builder(call.getContext()) {}

  OpenCall run(function_ref<void(BlockRange)> inspect);

private:
  Value convert(Value value, Type type);
  void passArguments();
  Value passResult(Value value, unsigned position);
  BlockRange insertBody();
  void relocate(BlockRange blocks, Location caller, bool skipsConstants);
  bool willHoistConstants();
  void adaptBody(BlockRange blocks);
  Operation *joinFlat(Block &block);
  bool joinBlocks(Block &entry, Block *continuation);

  CallRewriter &rewriter;
  const InlinerInterface &hooks;
  CallOpInterface call;
  CallableOpInterface callee;
  Region &body;
  bool movesBody;
  const Placement &placement;
  OpBuilder builder;
  /// From the callee's arguments, and from all of a body that is copied.
  IRMapping mapping;
  SmallVector<Operation *, 0> standIns;
  /// The slots of the arguments that are passed by value.
  SmallVector<Value, 0> copies;
  /// The terminator of a flat body, which is on its way out.
  Operation *flatReturn = nullptr;
};

Value CallRewriter::Step::convert(Value value, Type type) {
  if (value.getType() == type)
    return value;
  return hooks.getInterfaceFor(call->getDialect())
      ->materializeCallConversion(builder, value, type, call.getLoc())
      ->getResult(0);
}

void CallRewriter::Step::passArguments() {
  const StackPlan &stack = placement.stack;
  const ByValueArgument *copy = stack.copies.begin();
  bool isLlvmCall = call->getName().getStringRef() == "llvm.call";
  ArrayAttr allAttrs = callee.getArgAttrsAttr();

  for (auto [argument, operand] :
       llvm::zip_equal(body.getArguments(), call.getArgOperandsMutable())) {
    unsigned position = argument.getArgNumber();
    DictionaryAttr attrs = getAttrsAt(allAttrs, position, call.getContext());
    Value value = convert(operand.get(), argument.getType());
    if (copy != stack.copies.end() && copy->position == position) {
      value = copyByValue(builder, call.getLoc(), value, *copy++, stack);
      copies.push_back(value);
      NamedAttrList rest(attrs);
      rest.erase("llvm.byval");
      attrs = rest.getDictionary(call.getContext());
      operand.set(value);
    } else if (isLlvmCall &&
               llvm::hasNItemsOrMore(value.getUses(), kManyUses)) {
      standIns.push_back(UnrealizedConversionCastOp::create(
          builder, call.getLoc(), value.getType(), value));
      value = standIns.back()->getResult(0);
      operand.set(value);
    }
    mapping.map(argument,
                hooks.handleArgument(builder, call, callee, value, attrs));
  }
}

Value CallRewriter::Step::passResult(Value value, unsigned position) {
  value = hooks.handleResult(
      builder, call, callee, value,
      getAttrsAt(callee.getResAttrsAttr(), position, call.getContext()));
  Type type = call->getResult(position).getType();
  return callee.getResultTypes()[position] == type ? value
                                                   : convert(value, type);
}

/// Puts the body's blocks after the call's, where dialects' hooks expect them.
BlockRange CallRewriter::Step::insertBody() {
  Region &region = *call->getParentRegion();
  Region::iterator before = call->getBlock()->getIterator();
  Region::iterator after = std::next(before);
  if (movesBody) {
    for (BlockArgument argument : body.getArguments())
      argument.replaceAllUsesWith(mapping.lookup(argument));
    body.front().eraseArguments(0, body.getNumArguments());
    region.getBlocks().splice(after, body.getBlocks());
  } else {
    body.cloneInto(&region, after, mapping);
  }
  return {std::next(before), after};
}

void CallRewriter::Step::relocate(BlockRange blocks, Location caller,
                                  bool skipsConstants) {
  for (Block &block : blocks) {
    for (BlockArgument argument : block.getArguments())
      argument.setLoc(rewriter.locations.join(argument.getLoc(), caller));
    for (Operation &op : block) {
      if (&op == flatReturn ||
          (skipsConstants && op.hasTrait<OpTrait::ConstantLike>()))
        continue;
      op.setLoc(rewriter.locations.join(op.getLoc(), caller));
      for (Region &region : op.getRegions())
        relocate(region, caller, /*skipsConstants=*/false);
    }
  }
}

/// The canonicalizer drops the location of a constant that it hoists past
/// another op. Interning locations is the dearest part of a rewrite, so none is
/// made for those.
bool CallRewriter::Step::willHoistConstants() {
  Operation *previous = call->getPrevNode();
  return rewriter.isCanonicalizedNext && previous &&
         !previous->hasTrait<OpTrait::ConstantLike>() &&
         isa<CallableOpInterface>(call->getParentOp()) &&
         call->getParentOp()->hasTrait<OpTrait::IsIsolatedFromAbove>();
}

/// Under a subprogram, the LLVM dialect's hook reads all attributes of the
/// inlined ops, and a variable leads to most of a program's types. So the hook
/// is not shown the variables.
static void processInlinedBlocks(const InlinerInterface &hooks, Operation *call,
                                 BlockRange blocks) {
  using Variable = LLVM::DILocalVariableAttr;
  SmallVector<std::pair<Variable *, Variable>, 0> hidden;
  auto hide = [&](Variable &variable) {
    hidden.emplace_back(&variable, std::exchange(variable, nullptr));
  };
  if (isa<LLVM::CallOp>(call) && isa<FusedLoc>(call->getParentOp()->getLoc())) {
    for (Block &block : blocks) {
      for (Operation &op : block) {
        if (auto value = dyn_cast<LLVM::DbgValueOp>(op))
          hide(value.getProperties().varInfo);
        else if (auto address = dyn_cast<LLVM::DbgDeclareOp>(op))
          hide(address.getProperties().varInfo);
      }
    }
  }
  hooks.processInlinedCallBlocks(call, blocks);
  for (auto [place, variable] : hidden)
    *place = variable;
}

void CallRewriter::Step::adaptBody(BlockRange blocks) {
  if (placement.isFlat)
    flatReturn = &blocks.begin()->back();
  if (!isa<UnknownLoc>(call.getLoc()))
    relocate(blocks, rewriter.locations.shorten(call.getLoc()),
             willHoistConstants());
  for (Operation *allocation : placement.stack.hoisted)
    hoistAllocation(mapping.lookupOrDefault(allocation),
                    *placement.stack.frame);
  for (Operation *tailCall : placement.stack.tailCalls)
    clearTailCall(mapping.lookupOrDefault(tailCall));
  // The LLVM dialect hoists slots to the start of a parallel loop's body, which
  // is outside the bracket.
  SmallVector<Operation *, 0> slots;
  for (Operation *allocation : placement.stack.bracketed)
    if (Operation *slot = mapping.lookupOrDefault(allocation);
        slot->getBlock() == &*blocks.begin())
      slots.push_back(slot);
  processInlinedBlocks(hooks, call, blocks);
  for (Operation *slot : slots)
    if (slot->getBlock() != &*blocks.begin())
      slot->moveBefore(&blocks.begin()->front());
  for (Operation *standIn : standIns) {
    standIn->replaceAllUsesWith(standIn->getOperands());
    standIn->erase();
  }
  for (Operation *op : placement.affineOps)
    rewriter.affineRepair.run(mapping.lookupOrDefault(op));
}

/// Moves the ops of `block` before the call, and returns their terminator.
Operation *CallRewriter::Step::joinFlat(Block &block) {
  Operation *terminator = block.getTerminator();
  builder.setInsertionPoint(terminator);
  for (OpOperand &result : terminator->getOpOperands())
    result.set(passResult(result.get(), result.getOperandNumber()));
  call->getBlock()->getOperations().splice(call->getIterator(),
                                           block.getOperations());
  block.erase();
  return terminator;
}

/// Makes the body return to `continuation`, which is where the call ends up.
/// Returns true if that only branches on, and was bypassed: the canonicalizer
/// takes quadratic time over a chain of such blocks.
bool CallRewriter::Step::joinBlocks(Block &entry, Block *continuation) {
  builder.setInsertionPointToStart(continuation);
  for (auto [result, type] :
       llvm::zip_equal(call->getResults(), callee.getResultTypes()))
    result.replaceAllUsesWith(
        passResult(continuation->addArgument(type, call.getLoc()),
                   result.getResultNumber()));
  Block *bypass = placement.stack.restoresStack || !copies.empty()
                      ? nullptr
                      : findForwardingTarget(*continuation);
  for (Operation *exit : placement.exits)
    hooks.handleTerminator(mapping.lookupOrDefault(exit),
                           bypass ? bypass : continuation);

  Block *head = call->getBlock();
  head->getOperations().splice(head->end(), entry.getOperations());
  entry.erase();
  call->moveBefore(continuation, builder.getInsertionPoint());
  return bypass;
}

OpenCall CallRewriter::Step::run(function_ref<void(BlockRange)> inspect) {
  inheritPersonality(call, callee);
  if (placement.needsWrapper)
    wrapInRegion(call);
  std::optional<Unwinder> unwinder;
  if (isInvoke(call))
    unwinder.emplace(call, placement.unwinding);
  // This may replace block arguments, so it comes before any value is noted.
  // After an invoke it moves just the branch, and replaces none.
  Block *continuation = nullptr;
  if (!placement.isFlat)
    continuation = unwinder ? call->getBlock()->splitBlock(call->getNextNode())
                            : splitAfter(call);
  builder.setInsertionPoint(call);
  Value savedStack;
  if (placement.stack.restoresStack)
    savedStack = saveStack(builder, call.getLoc());
  passArguments();

  BlockRange blocks = insertBody();
  adaptBody(blocks);
  if (unwinder)
    unwinder->convertCalls(placement.unwinding, mapping);
  inspect(blocks);
  if (unwinder)
    unwinder->connect(placement.unwinding, mapping);

  OpenCall open = {call};
  if (placement.isFlat)
    open.terminator = joinFlat(*blocks.begin());
  else
    open.isBypassed = joinBlocks(*blocks.begin(), continuation);
  builder.setInsertionPoint(call);
  for (Value slot : copies)
    releaseCopy(builder, slot, placement.stack);
  if (savedStack)
    restoreStack(builder, savedStack);
  return open;
}

OpenCall CallRewriter::open(CallOpInterface call, CallableOpInterface callee,
                            const Decision &decision,
                            function_ref<void(BlockRange)> inspect) {
  return Step(*this, call, callee, decision).run(inspect);
}

void CallRewriter::close(OpenCall open) {
  if (open.terminator) {
    hooks.handleTerminator(open.terminator, open.call->getResults());
    open.terminator->erase();
  }
  if (open.isBypassed)
    open.call->getBlock()->erase();
  else
    open.call->erase();
}

} // namespace mlir::braid::inlining
