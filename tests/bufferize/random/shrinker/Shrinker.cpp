// Each edit removes an op or a branch, makes an op a constant, or moves a use
// to an earlier value, so shrinking ends. The verifier and the interpreter
// reject the edits that make no sense.

#include "braid/tests/bufferize/random/shrinker/Shrinker.h"

#include "braid/tests/bufferize/random/interpreter/Interpreter.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/IR/Matchers.h"
#include "mlir/IR/PatternMatch.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Interfaces/CallInterfaces.h"
#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::braid::test;

bool test::isWellDefined(ModuleOp program, int64_t stepLimit) {
  ScopedDiagnosticHandler quiet(program.getContext(), [](Diagnostic &) {});
  if (failed(verify(program)))
    return false;
  Outcome early = interpret(program, Schedule::TasksFirst, stepLimit);
  if (!early.fault.empty())
    return false;
  Outcome late = interpret(program, Schedule::TasksLast, stepLimit);
  return late.fault.empty() && late.printed == early.printed;
}

/// The ops inside a module, each before those that it holds.
static SmallVector<Operation *> listOps(ModuleOp module) {
  SmallVector<Operation *> ops;
  module.getBody()->walk<WalkOrder::PreOrder>(
      [&](Operation *op) { ops.push_back(op); });
  return ops;
}

/// Values of a type that `op` could use, the nearest first.
static SmallVector<Value> getEarlierValues(Operation *op, Type type) {
  SmallVector<Value> values;
  auto add = [&](ValueRange range) {
    for (Value value : llvm::reverse(range))
      if (value.getType() == type)
        values.push_back(value);
  };
  for (; !op->hasTrait<OpTrait::IsIsolatedFromAbove>();
       op = op->getParentOp()) {
    for (Operation *earlier = op; (earlier = earlier->getPrevNode());)
      add(earlier->getResults());
    add(op->getBlock()->getArguments());
  }
  return values;
}

/// Ones, which unlike zeros tell a tensor from fresh memory.
static Value createConstant(Operation *before, Type type) {
  OpBuilder builder(before);
  Type element = getElementTypeOrSelf(type);
  auto shaped = dyn_cast<ShapedType>(type);
  if (!element.isSignlessIntOrIndexOrFloat() || isa<BaseMemRefType>(type) ||
      (shaped && !shaped.hasStaticShape()))
    return nullptr;
  TypedAttr value = builder.getOneAttr(element);
  if (shaped)
    value = DenseElementsAttr::get(shaped, Attribute(value));
  return arith::ConstantOp::create(builder, before->getLoc(), value);
}

/// A value to take the place of one that `op` defines, or null.
static Value findSubstitute(Operation *op, Type type) {
  for (Value operand : llvm::reverse(op->getOperands()))
    if (operand.getType() == type)
      return operand;
  SmallVector<Value> earlier = getEarlierValues(op, type);
  if (!earlier.empty())
    return earlier.front();
  return op->hasTrait<OpTrait::ConstantLike>() ? nullptr
                                               : createConstant(op, type);
}

static bool isUnusedSymbol(Operation *op) {
  return SymbolTable::getSymbolName(op) != "main" &&
         SymbolTable::symbolKnownUseEmpty(op, op->getParentOp());
}

/// Erases `op`, unless a result that is used has no substitute.
static bool
eraseOp(Operation *op,
        function_ref<Value(Operation *, Type)> substitute = findSubstitute) {
  if (op->hasTrait<OpTrait::IsTerminator>() ||
      (isa<SymbolOpInterface>(op) && !isUnusedSymbol(op)))
    return false;
  for (Value result : op->getResults()) {
    if (result.use_empty())
      continue;
    Value value = substitute(op, result.getType());
    if (!value)
      return false;
    result.replaceAllUsesWith(value);
  }
  op->erase();
  return true;
}

static bool makeConstant(Operation *op) {
  return !op->hasTrait<OpTrait::ConstantLike>() && !op->use_empty() &&
         eraseOp(op, createConstant);
}

/// Replaces `values` with `others`, paired from the last as loops pair theirs.
static bool replace(Operation *op, ValueRange values, ValueRange others) {
  for (auto [i, value] : llvm::enumerate(llvm::reverse(values))) {
    if (value.use_empty())
      continue;
    Value other = i < others.size() ? others[others.size() - 1 - i] : Value();
    if (!other || other.getType() != value.getType())
      other = findSubstitute(op, value.getType());
    if (!other)
      return false;
    Value(value).replaceAllUsesWith(other);
  }
  return true;
}

/// Puts the ops of `region` in the place of `op`.
static bool hoist(Operation *op, Region &region) {
  if (!region.hasOneBlock() || !region.front().mightHaveTerminator() ||
      isa<SymbolOpInterface>(op))
    return false;
  Block &body = region.front();
  if (!replace(op, body.getArguments(), op->getOperands()))
    return false;
  Operation *terminator = body.getTerminator();
  op->getBlock()->getOperations().splice(op->getIterator(),
                                         body.getOperations(), body.begin(),
                                         terminator->getIterator());
  if (!replace(op, op->getResults(), terminator->getOperands()))
    return false;
  op->erase();
  return true;
}

static bool inlineOnlyCall(Operation *op) {
  auto call = dyn_cast<CallOpInterface>(op);
  Operation *callee = call ? call.resolveCallable() : nullptr;
  return isa_and_nonnull<SymbolOpInterface>(callee) &&
         !callee->isAncestor(op) && hoist(op, callee->getRegion(0)) &&
         eraseOp(callee);
}

/// Makes a conditional branch always go one way.
static bool takeBranch(Operation *op, unsigned successor) {
  auto branch = dyn_cast<BranchOpInterface>(op);
  if (!branch || op->getNumSuccessors() < 2)
    return false;
  Region *region = op->getParentRegion();
  IRRewriter rewriter(op);
  rewriter.replaceOpWithNewOp<cf::BranchOp>(
      op, op->getSuccessor(successor),
      branch.getSuccessorOperands(successor).getForwardedOperands());
  (void)eraseUnreachableBlocks(rewriter, *region);
  return true;
}

static bool mergeWithSuccessor(Operation *op) {
  auto branch = dyn_cast<cf::BranchOp>(op);
  Block *block = op->getBlock(), *next = branch ? branch.getDest() : nullptr;
  if (!next || next == block || !next->getSinglePredecessor())
    return false;
  SmallVector<Value> arguments(op->getOperands());
  op->erase();
  IRRewriter(block->getParent()->getContext())
      .mergeBlocks(next, block, arguments);
  return true;
}

static bool useEarliestValue(Operation *op, unsigned number) {
  Value value = op->getOperand(number);
  SmallVector<Value> earlier = getEarlierValues(op, value.getType());
  if (matchPattern(value, m_Constant()) || earlier.empty() ||
      earlier.back() == value)
    return false;
  op->setOperand(number, earlier.back());
  return true;
}

namespace {
class Shrinker {
public:
  Shrinker(ModuleOp program, function_ref<bool(ModuleOp)> stillFails)
      : best(program.clone()), ops(listOps(*best)), stillFails(stillFails),
        // An edit may make a loop endless.
        stepLimit(2 * interpret(program, Schedule::TasksLast).steps + 10000) {}

  OwningOpRef<ModuleOp> run() {
    for (size_t length = ops.size() / 2; length > 1; length /= 2)
      eraseRuns(length);
    for (unsigned before = -1; std::exchange(before, edits) != edits;) {
      eraseDeadOps();
      for (size_t i = ops.size(); i--;)
        if (i < ops.size())
          simplify(i);
    }
    return std::move(best);
  }

private:
  /// Applies `edit` to the ops of a copy, and keeps that if it still fails.
  bool attempt(function_ref<bool(ArrayRef<Operation *>)> edit) {
    OwningOpRef<ModuleOp> candidate = best->clone();
    if (!edit(listOps(*candidate)) || !isWellDefined(*candidate, stepLimit) ||
        !stillFails(*candidate))
      return false;
    best = std::move(candidate);
    ops = listOps(*best);
    ++edits;
    return true;
  }

  void eraseDeadOps() {
    attempt([](ArrayRef<Operation *> all) {
      bool changed = false;
      for (Operation *op : llvm::reverse(all))
        if (isa<SymbolOpInterface>(op) || isOpTriviallyDead(op))
          changed |= eraseOp(op);
      return changed;
    });
  }

  /// Tries to erase each run of ops. Indices that are still used stay, since
  /// most others would be out of bounds.
  void eraseRuns(size_t length) {
    eraseDeadOps();
    auto substitute = [](Operation *op, Type type) {
      return type.isIndex() || op->hasTrait<OpTrait::ConstantLike>()
                 ? nullptr
                 : findSubstitute(op, type);
    };
    for (size_t end = ops.size(); end; end -= std::min(end, length))
      attempt([&](ArrayRef<Operation *> all) {
        bool changed = false;
        for (Operation *op :
             llvm::reverse(all.take_front(end).take_back(length)))
          changed |= eraseOp(op, substitute);
        return changed;
      });
  }

  /// Makes the first edit of an op that succeeds.
  void simplify(size_t position) {
    auto edit = [&](function_ref<bool(Operation *)> fn) {
      return attempt(
          [&](ArrayRef<Operation *> all) { return fn(all[position]); });
    };
    auto editAny = [&](unsigned count,
                       function_ref<bool(Operation *, unsigned)> fn) {
      return llvm::any_of(llvm::seq(count), [&](unsigned i) {
        return edit([&](Operation *op) { return fn(op, i); });
      });
    };
    Operation *op = ops[position];
    (void)(edit([](Operation *copy) { return eraseOp(copy); }) ||
           edit(makeConstant) ||
           (isa<CallOpInterface>(op) && edit(inlineOnlyCall)) ||
           (isa<cf::BranchOp>(op) && edit(mergeWithSuccessor)) ||
           editAny(op->getNumRegions(),
                   [](Operation *copy, unsigned i) {
                     return hoist(copy, copy->getRegion(i));
                   }) ||
           editAny(op->getNumSuccessors(), takeBranch) ||
           editAny(op->getNumOperands(), useEarliestValue));
  }

  OwningOpRef<ModuleOp> best;
  SmallVector<Operation *> ops;
  function_ref<bool(ModuleOp)> stillFails;
  int64_t stepLimit;
  unsigned edits = 0;
};
} // namespace

OwningOpRef<ModuleOp> test::shrink(ModuleOp program,
                                   function_ref<bool(ModuleOp)> stillFails) {
  program.getContext()
      ->loadDialect<arith::ArithDialect, cf::ControlFlowDialect>();
  return Shrinker(program, stillFails).run();
}
