#include "braid/dialect/Ops.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/DialectImplementation.h"
#include "mlir/Transforms/InliningUtils.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::braid;

#include "braid/dialect/Dialect.cpp.inc"

#define GET_TYPEDEF_CLASSES
#include "braid/dialect/Types.cpp.inc"

#define GET_OP_CLASSES
#include "braid/dialect/Ops.cpp.inc"

namespace {
struct InlinerModel : DialectInlinerInterface {
  using DialectInlinerInterface::DialectInlinerInterface;

  bool isLegalToInline(Operation *call, Operation *callable, bool) const final {
    auto callOp = dyn_cast<CallOp>(call);
    auto funcOp = dyn_cast<FuncOp>(callable);
    return !(callOp && callOp.getNoInline()) &&
           !(funcOp && funcOp.getNoInline());
  }

  bool isLegalToInline(Region *dest, Region *src, bool,
                       IRMapping &) const final {
    // Only a function may have several blocks.
    return isa<FuncOp>(dest->getParentOp()) || src->hasOneBlock();
  }

  bool isLegalToInline(Operation *, Region *, bool, IRMapping &) const final {
    return true;
  }

  void handleTerminator(Operation *op, Block *newDest) const final {
    OpBuilder builder(op);
    cf::BranchOp::create(builder, op->getLoc(), newDest, op->getOperands());
    op->erase();
  }

  void handleTerminator(Operation *op, ValueRange results) const final {
    for (auto [result, value] : llvm::zip_equal(results, op->getOperands()))
      result.replaceAllUsesWith(value);
  }
};
} // namespace

void BraidDialect::initialize() {
  addTypes<
#define GET_TYPEDEF_LIST
#include "braid/dialect/Types.cpp.inc"
      >();
  addOperations<
#define GET_OP_LIST
#include "braid/dialect/Ops.cpp.inc"
      >();
  registerArrayOps();
  registerGuardOps();
  addInterfaces<InlinerModel>();
}
