#include "braid/transforms/inline/DirectCalls.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

namespace mlir::braid::inlining {

static LogicalResult makeDirectWithAttrs(func::CallIndirectOp call,
                                         PatternRewriter &rewriter) {
  auto address = call.getCallee().getDefiningOp<func::ConstantOp>();
  if (!address || call->getAttrDictionary().empty())
    return failure();
  rewriter.setInsertionPoint(call);
  auto direct =
      func::CallOp::create(rewriter, call.getLoc(), address.getValue(),
                           call.getResultTypes(), call.getArgOperands());
  for (NamedAttribute attr : call->getAttrs())
    direct->setAttr(attr.getName(), attr.getValue());
  rewriter.replaceOp(call, direct);
  return success();
}

void populateDirectCallPatterns(RewritePatternSet &patterns) {
  patterns.add(makeDirectWithAttrs, /*benefit=*/2);
}

/// Returns the address that was called, if `call` is now direct.
template <typename CallOpTy>
static Operation *makeDirect(CallOpTy call, CallGraph &graph,
                             Operation *table) {
  if (call.getCallee())
    return nullptr;
  auto address = call.getCalleeOperands()
                     .front()
                     .template getDefiningOp<LLVM::AddressOfOp>();
  Function *target =
      address ? graph.lookup(table, address.getGlobalNameAttr().getAttr())
              : nullptr;
  auto callee = target ? dyn_cast<LLVM::LLVMFuncOp>(*target->op) : nullptr;
  // A direct call is verified against its callee, debug information included.
  if (!callee || callee.getFunctionType() != call.getCalleeFunctionType() ||
      callee.getCConv() != call.getCConv() ||
      (isa<UnknownLoc>(call.getLoc()) &&
       callee.getLoc()->template findInstanceOf<FusedLoc>()))
    return nullptr;
  call.setCalleeAttr(address.getGlobalNameAttr());
  call.getCalleeOperandsMutable().erase(0);
  return address;
}

void makeCallsDirect(CallGraph &graph, const Function &function) {
  SmallVector<Operation *> unusedAddresses;
  function.op->walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (op->hasTrait<OpTrait::SymbolTable>())
      return WalkResult::skip();
    if (auto call = dyn_cast<func::CallIndirectOp>(op)) {
      PatternRewriter rewriter(op->getContext());
      (void)makeDirectWithAttrs(call, rewriter);
      return WalkResult::skip();
    }
    Operation *address = nullptr;
    if (auto call = dyn_cast<LLVM::CallOp>(op))
      address = makeDirect(call, graph, function.table);
    else if (auto invoke = dyn_cast<LLVM::InvokeOp>(op))
      address = makeDirect(invoke, graph, function.table);
    if (address && address->use_empty())
      unusedAddresses.push_back(address);
    return WalkResult::advance();
  });
  for (Operation *address : unusedAddresses)
    address->erase();
}

} // namespace mlir::braid::inlining
