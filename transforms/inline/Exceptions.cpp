#include "braid/transforms/inline/Exceptions.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/Matchers.h"
#include "mlir/IR/OwningOpRef.h"

namespace mlir::braid::inlining {

using LLVM::LLVMFuncOp;

bool isInvoke(Operation *call) { return isa<LLVM::InvokeOp>(call); }

/// Copies what a call and an invoke have in common, operands apart.
template <typename From, typename To>
static void copyCallAttrs(From from, To to) {
  to->setDiscardableAttrs(from->getDiscardableAttrDictionary());
  to.setCConv(from.getCConv());
  to.setArgAttrsAttr(from.getArgAttrsAttr());
  to.setResAttrsAttr(from.getResAttrsAttr());
}

static LLVM::CallOp createCall(OpBuilder &builder, LLVM::InvokeOp invoke) {
  auto call = LLVM::CallOp::create(
      builder, invoke.getLoc(), invoke.getCalleeFunctionType(),
      invoke.getCalleeAttr(), invoke.getCalleeOperands());
  copyCallAttrs(invoke, call);
  return call;
}

static FlatSymbolRefAttr getPersonality(Operation *op) {
  auto function = dyn_cast<LLVMFuncOp>(op);
  return function ? function.getPersonalityAttr() : nullptr;
}

/// The hooks are shown models that have no invoke and no personality.
bool isLegalButForExceptions(const InlinerInterface &hooks, Operation *call,
                             Operation *callee, bool isCloned) {
  OwningOpRef<Operation *> plainCall, plainCallee;
  if (auto invoke = dyn_cast<LLVM::InvokeOp>(call)) {
    if (!invoke.getOpBundleOperands().empty())
      return false;
    OpBuilder builder(call->getContext());
    plainCall = call = createCall(builder, invoke);
  }
  if (getPersonality(callee)) {
    plainCallee = callee = callee->cloneWithoutRegions();
    cast<LLVMFuncOp>(callee).removePersonalityAttr();
  }
  return hooks.isLegalToInline(call, callee, isCloned);
}

static bool mayUnwind(const CallSite &site) {
  auto call = dyn_cast<LLVM::CallOp>(*site.call);
  if (isInvoke(site.call) || (call && call.getNoUnwind()))
    return false;
  auto callee = site.callee ? dyn_cast<LLVMFuncOp>(*site.callee->op) : nullptr;
  // An intrinsic cannot be invoked.
  return !callee ||
         !(callee.getNoUnwind() || callee.getName().starts_with("llvm."));
}

Obstacle planUnwinding(const Function &caller, Operation *call,
                       const Function &callee, Placement &placement) {
  FlatSymbolRefAttr personality = getPersonality(callee.op);
  if (!personality && !isInvoke(call))
    return std::nullopt;
  Operation *parent = call->getParentOp();
  FlatSymbolRefAttr present = getPersonality(parent);
  Type ours = caller.summary.exceptionType,
       theirs = callee.summary.exceptionType;
  if (parent != caller.op || !isa<LLVMFuncOp>(parent) ||
      (personality && present && personality != present) ||
      (ours && theirs && ours != theirs))
    return Reason::OtherPersonality;
  if (!isInvoke(call))
    return std::nullopt;

  UnwindPlan &plan = placement.unwinding;
  // The calls of a function that does not unwind need not be known not to.
  if (!cast<LLVMFuncOp>(*callee.op).getNoUnwind()) {
    for (const CallSite &site : callee.summary.calls) {
      if (!mayUnwind(site))
        continue;
      auto inner = dyn_cast<LLVM::CallOp>(*site.call);
      if (!inner || site.nesting.regions ||
          !inner.getOpBundleOperands().empty())
        return Verdict(Reason::CannotUnwind, site.call);
      plan.calls.push_back(inner);
    }
  }
  for (Block &block : *callee.body) {
    if (isa<LLVM::LandingpadOp>(block.front()))
      plan.pads.push_back(&block.front());
    if (isa<LLVM::ResumeOp>(block.back()))
      plan.resumes.push_back(&block.back());
  }
  placement.isFlat &= plan.calls.empty();
  // The branches after the call and after the landing pad.
  placement.extraOps += 2;
  return std::nullopt;
}

void inheritPersonality(Operation *call, Operation *callee) {
  if (FlatSymbolRefAttr personality = getPersonality(callee))
    cast<LLVMFuncOp>(call->getParentOp()).setPersonalityAttr(personality);
}

/// Returns a branch that follows the landing pad of `block`, and is the only
/// user of the block's values. A plain branch may join the code there.
static LLVM::BrOp isolatePad(Block *block) {
  Operation *pad = &block->front();
  SmallVector<Value> values(block->getArguments());
  values.push_back(pad->getResult(0));
  auto next = dyn_cast<LLVM::BrOp>(pad->getNextNode());
  if (next && llvm::equal(next.getDestOperands(), values) &&
      llvm::all_of(values, std::mem_fn(&Value::hasOneUse)))
    return next;
  Block *handler = block->splitBlock(pad->getNextNode());
  for (Value value : values)
    value.replaceAllUsesWith(
        handler->addArgument(value.getType(), value.getLoc()));
  OpBuilder builder = OpBuilder::atBlockEnd(block);
  return LLVM::BrOp::create(builder, pad->getLoc(), values, handler);
}

Unwinder::Unwinder(CallOpInterface &call, const UnwindPlan &plan) {
  auto invoke = cast<LLVM::InvokeOp>(*call);
  pad = invoke.getUnwindDest();
  // This comes first, since the invoke may pass the pad its own arguments.
  if (!plan.resumes.empty())
    handler = isolatePad(pad).getDest();
  padOperands = invoke.getUnwindDestOperands();
  OpBuilder builder(invoke);
  call = createCall(builder, invoke);
  LLVM::BrOp::create(builder, invoke.getLoc(), invoke.getNormalDestOperands(),
                     invoke.getNormalDest());
  invoke->replaceAllUsesWith(call);
  invoke.erase();
}

void Unwinder::convertCalls(const UnwindPlan &plan, const IRMapping &mapping) {
  // From the end, so that each op moves to a new block once.
  for (Operation *original : llvm::reverse(plan.calls)) {
    auto call = cast<LLVM::CallOp>(mapping.lookupOrDefault(original));
    Block *rest = call->getBlock()->splitBlock(call->getNextNode());
    OpBuilder builder(call);
    auto invoke = LLVM::InvokeOp::create(
        builder, call.getLoc(), call.getCalleeFunctionType(),
        call.getCalleeAttr(), call.getCalleeOperands(), rest, ValueRange(),
        placeholder.get(), padOperands);
    copyCallAttrs(call, invoke);
    if (call.getNoInline())
      invoke->setAttr(kNoInline, builder.getUnitAttr());
    if (call.getAlwaysInline())
      invoke->setAttr(kAlwaysInline, builder.getUnitAttr());
    call->replaceAllUsesWith(invoke);
    call.erase();
  }
}

/// Each inlined body has its own constants for the types that it catches.
static OpFoldResult identifyClause(Value clause) {
  Attribute constant;
  if (isa<LLVM::LLVMPointerType>(clause.getType()) &&
      matchPattern(clause, m_Constant(&constant)))
    return constant;
  return clause;
}

void Unwinder::connect(const UnwindPlan &plan, const IRMapping &mapping) {
  placeholder->replaceAllUsesWith(pad);
  // The runtime stops at a frame only if the first pad that it meets there
  // names the exception, so each inner pad names what the outer one does.
  auto outer = cast<LLVM::LandingpadOp>(pad->front());
  for (Operation *original : plan.pads) {
    auto inner = cast<LLVM::LandingpadOp>(mapping.lookupOrDefault(original));
    llvm::SmallDenseSet<void *> present;
    for (Value clause : inner->getOperands())
      present.insert(identifyClause(clause).getOpaqueValue());
    for (Value clause : outer->getOperands())
      if (present.insert(identifyClause(clause).getOpaqueValue()).second)
        inner->insertOperands(inner->getNumOperands(), clause);
    inner.setCleanup(inner.getCleanup() || outer.getCleanup());
  }
  for (Operation *original : plan.resumes) {
    Operation *resume = mapping.lookupOrDefault(original);
    SmallVector<Value> operands = padOperands;
    operands.push_back(resume->getOperand(0));
    OpBuilder builder(resume);
    LLVM::BrOp::create(builder, resume->getLoc(), operands, handler);
    resume->erase();
  }
}

} // namespace mlir::braid::inlining
