#include "braid/transforms/inline/LlvmFolding.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/Matchers.h"
#include "llvm/ADT/TypeSwitch.h"

namespace mlir::braid::inlining {

/// A constant's attribute may have another width than its value.
static std::optional<APInt> getInteger(Attribute constant, Type type) {
  auto integer = dyn_cast_if_present<IntegerAttr>(constant);
  if (integer && type.isInteger(integer.getValue().getBitWidth()))
    return integer.getValue();
  return std::nullopt;
}

static bool compare(LLVM::ICmpPredicate predicate, const APInt &a,
                    const APInt &b) {
  switch (predicate) {
  case LLVM::ICmpPredicate::eq:
    return a.eq(b);
  case LLVM::ICmpPredicate::ne:
    return a.ne(b);
  case LLVM::ICmpPredicate::slt:
    return a.slt(b);
  case LLVM::ICmpPredicate::sle:
    return a.sle(b);
  case LLVM::ICmpPredicate::sgt:
    return a.sgt(b);
  case LLVM::ICmpPredicate::sge:
    return a.sge(b);
  case LLVM::ICmpPredicate::ult:
    return a.ult(b);
  case LLVM::ICmpPredicate::ule:
    return a.ule(b);
  case LLVM::ICmpPredicate::ugt:
    return a.ugt(b);
  case LLVM::ICmpPredicate::uge:
    return a.uge(b);
  }
  llvm_unreachable("unknown predicate");
}

static std::optional<APInt> compute(Operation *op, const APInt &a,
                                    const APInt &b, unsigned width) {
  if ((isa<LLVM::ShlOp, LLVM::LShrOp, LLVM::AShrOp>(op) && b.uge(width)) ||
      (isa<LLVM::UDivOp, LLVM::SDivOp, LLVM::URemOp, LLVM::SRemOp>(op) &&
       b.isZero()))
    return std::nullopt;
  return TypeSwitch<Operation *, std::optional<APInt>>(op)
      .Case([&](LLVM::AddOp) { return a + b; })
      .Case([&](LLVM::SubOp) { return a - b; })
      .Case([&](LLVM::MulOp) { return a * b; })
      .Case([&](LLVM::UDivOp) { return a.udiv(b); })
      .Case([&](LLVM::SDivOp) { return a.sdiv(b); })
      .Case([&](LLVM::URemOp) { return a.urem(b); })
      .Case([&](LLVM::SRemOp) { return a.srem(b); })
      .Case([&](LLVM::AndOp) { return a & b; })
      .Case([&](LLVM::OrOp) { return a | b; })
      .Case([&](LLVM::XOrOp) { return a ^ b; })
      .Case([&](LLVM::ShlOp) { return a.shl(b); })
      .Case([&](LLVM::LShrOp) { return a.lshr(b); })
      .Case([&](LLVM::AShrOp) { return a.ashr(b); })
      .Case([&](LLVM::ZExtOp) { return a.zext(width); })
      .Case([&](LLVM::SExtOp) { return a.sext(width); })
      .Case([&](LLVM::TruncOp) { return a.trunc(width); })
      .Case([&](LLVM::ICmpOp test) {
        return APInt(1, compare(test.getPredicate(), a, b));
      })
      .Default([](Operation *) { return std::nullopt; });
}

Attribute evaluateLlvmOp(Operation *op, ArrayRef<Attribute> operands) {
  if (op->getNumResults() != 1 || operands.empty() || operands.size() > 2)
    return nullptr;
  auto type = dyn_cast<IntegerType>(op->getResult(0).getType());
  auto a = getInteger(operands.front(), op->getOperands().front().getType());
  auto b = getInteger(operands.back(), op->getOperands().back().getType());
  if (!type || !a || !b)
    return nullptr;
  std::optional<APInt> result = compute(op, *a, *b, type.getWidth());
  return result ? IntegerAttr::get(type, *result) : nullptr;
}

std::optional<unsigned> findLlvmSuccessor(Operation *branch,
                                          ArrayRef<Attribute> operands) {
  if (!isa<LLVM::CondBrOp, LLVM::SwitchOp>(branch))
    return std::nullopt;
  auto value = getInteger(operands.front(), branch->getOperand(0).getType());
  if (!value)
    return std::nullopt;
  auto choice = dyn_cast<LLVM::SwitchOp>(branch);
  if (!choice)
    return value->isZero();
  if (DenseIntElementsAttr cases = choice.getCaseValuesAttr())
    for (auto [position, label] : llvm::enumerate(cases))
      if (label == *value)
        return position + 1;
  return 0;
}

static Attribute getConstant(Value value) {
  auto constant = value.getDefiningOp<LLVM::ConstantOp>();
  return constant ? constant.getValue() : nullptr;
}

template <typename OpTy>
static LogicalResult foldArithmetic(OpTy op, PatternRewriter &rewriter) {
  auto operands = llvm::map_to_vector<2>(op->getOperands(), getConstant);
  Attribute result = evaluateLlvmOp(op, operands);
  if (!result)
    return failure();
  rewriter.replaceOpWithNewOp<LLVM::ConstantOp>(op, op.getType(), result);
  return success();
}

static LogicalResult foldSelect(LLVM::SelectOp op, PatternRewriter &rewriter) {
  Value condition = op.getCondition();
  auto value = getInteger(getConstant(condition), condition.getType());
  if (!value || llvm::is_contained(op->getOperands(), op.getResult()))
    return failure();
  rewriter.replaceOp(op, op->getOperand(value->isZero() ? 2 : 1));
  return success();
}

template <typename OpTy>
static LogicalResult foldBranch(OpTy op, PatternRewriter &rewriter) {
  auto taken = findLlvmSuccessor(op, getConstant(op->getOperand(0)));
  if (!taken)
    return failure();
  auto loop =
      op->template getAttrOfType<LLVM::LoopAnnotationAttr>("loop_annotation");
  auto jump = rewriter.replaceOpWithNewOp<LLVM::BrOp>(
      op, op.getSuccessorOperands(*taken).getForwardedOperands(),
      op->getSuccessor(*taken));
  jump.setLoopAnnotationAttr(loop);
  return success();
}

/// Lets a constant that an inlined body returns reach its users. Any other
/// value could come to use itself, in a loop that has just become unreachable.
static LogicalResult forwardConstants(LLVM::BrOp op,
                                      PatternRewriter &rewriter) {
  if (!op.getDest()->hasOneUse())
    return failure();
  bool changed = false;
  for (auto [argument, operand] :
       llvm::zip_equal(op.getDest()->getArguments(), op->getOperands())) {
    if (argument.use_empty() || !matchPattern(operand, m_Constant()))
      continue;
    rewriter.replaceAllUsesWith(argument, operand);
    changed = true;
  }
  return success(changed);
}

template <typename... OpTys>
static void addArithmetic(RewritePatternSet &patterns) {
  (patterns.add(foldArithmetic<OpTys>), ...);
}

void populateLlvmFoldingPatterns(RewritePatternSet &patterns) {
  using namespace LLVM;
  addArithmetic<AddOp, SubOp, MulOp, UDivOp, SDivOp, URemOp, SRemOp, AndOp,
                OrOp, XOrOp, ShlOp, LShrOp, AShrOp, ZExtOp, SExtOp, TruncOp,
                ICmpOp>(patterns);
  patterns.add(foldSelect);
  patterns.add(foldBranch<CondBrOp>);
  patterns.add(foldBranch<SwitchOp>);
  patterns.add(forwardConstants);
}

} // namespace mlir::braid::inlining
