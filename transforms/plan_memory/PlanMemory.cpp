#include "braid/transforms/plan_memory/Passes.h"

#include "Planner.h"
#include "Report.h"
#include "Rewrite.h"
#include "braid/transforms/support/OutputFile.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/BuiltinOps.h"
#include "llvm/ADT/StringSwitch.h"

namespace mlir::braid {
#define GEN_PASS_DEF_PLANMEMORYPASS
#include "braid/transforms/plan_memory/Passes.h.inc"
} // namespace mlir::braid

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::braid::plan_memory;

namespace {
struct PlanMemoryPass : braid::impl::PlanMemoryPassBase<PlanMemoryPass> {
  using Base::Base;

  void runOnOperation() override {
    if (failed(planModule(getOperation())))
      signalPassFailure();
  }

  LogicalResult planModule(ModuleOp module) {
    auto kind = llvm::StringSwitch<std::optional<Arena>>(arena)
                    .Case("alloc", Arena::Alloc)
                    .Case("argument", Arena::Argument)
                    .Case("global", Arena::Global)
                    .Default(std::nullopt);
    if (!kind)
      return emitError(module.getLoc(),
                       "arena must be alloc, argument or global, but is '")
             << arena.getValue() << "'";
    Plan plan;
    if (failed(makePlan(module, {*kind, capacity, steps}, plan)))
      return failure();
    if (remarks)
      emitRemarks(plan, *kind);
    if (!report.empty())
      if (llvm::Error error = writeOutputFile(report, drawPlan(plan)))
        return emitError(module.getLoc(), "cannot write the report ")
               << toString(std::move(error));
    applyPlan(plan);
    return success();
  }
};
} // namespace
