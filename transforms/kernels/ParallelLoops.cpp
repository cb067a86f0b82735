#include "Outliner.h"
#include "braid/transforms/kernels/Lowering.h"
#include "braid/transforms/kernels/Schedule.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::braid::kernels;

namespace {
struct LoopDimension {
  Value lower, step, count;
};
} // namespace

static SmallVector<LoopDimension> getDimensions(ImplicitLocOpBuilder &builder,
                                                LoopLikeOpInterface loop) {
  auto getValues = [&](const std::optional<SmallVector<OpFoldResult>> &bounds) {
    return getValueOrCreateConstantIndexOp(
        builder, loop.getLoc(), bounds.value_or(SmallVector<OpFoldResult>()));
  };
  SmallVector<Value> lowers = getValues(loop.getLoopLowerBounds());
  SmallVector<Value> uppers = getValues(loop.getLoopUpperBounds());
  SmallVector<LoopDimension> dimensions;
  for (auto [lower, upper, step] :
       llvm::zip_equal(lowers, uppers, getValues(loop.getLoopSteps()))) {
    Value length = builder.createOrFold<arith::SubIOp>(
        builder.createOrFold<arith::MaxSIOp>(upper, lower), lower);
    dimensions.push_back(
        {lower, step, builder.createOrFold<arith::CeilDivUIOp>(length, step)});
  }
  return dimensions;
}

/// Moves the iterations of `loop` into `block`, as one loop over their numbers
/// from its first argument to its second.
static void moveIterations(LoopLikeOpInterface loop,
                           ArrayRef<LoopDimension> dimensions, Block &block) {
  ImplicitLocOpBuilder builder(loop.getLoc(), loop);
  builder.setInsertionPointToStart(&block);
  auto part =
      scf::ForOp::create(builder, block.getArgument(0), block.getArgument(1),
                         getIndex(builder, loop.getLoc(), 1));
  builder.setInsertionPointToStart(part.getBody());
  Block &body = loop->getRegion(0).front();
  Value rest = part.getInductionVar();
  for (size_t dim : llvm::reverse(llvm::seq(dimensions.size()))) {
    auto [lower, step, count] = dimensions[dim];
    Value number = rest;
    if (dim != 0) {
      number = arith::RemUIOp::create(builder, rest, count);
      rest = arith::DivUIOp::create(builder, rest, count);
    }
    body.getArgument(dim).replaceAllUsesWith(arith::AddIOp::create(
        builder, lower, arith::MulIOp::create(builder, number, step)));
  }
  part.getBody()->getOperations().splice(builder.getInsertionPoint(),
                                         body.getOperations(), body.begin(),
                                         body.getTerminator()->getIterator());
}

static void outlineLoop(LoopLikeOpInterface loop, double iterationCycles,
                        Outliner &outliner) {
  Location loc = loop.getLoc();
  SetVector<Value> captured;
  getUsedValuesDefinedAbove(loop->getRegions(), captured);
  if (!llvm::all_of(captured, [&](Value value) {
        return outliner.converter.convertType(value.getType());
      }))
    return;

  ImplicitLocOpBuilder builder(loc, loop);
  SmallVector<LoopDimension> dimensions = getDimensions(builder, loop);
  Value total = getIndex(builder, loc, 1);
  for (auto [lower, step, count] : dimensions) {
    total = builder.createOrFold<arith::MulIOp>(total, count);
    captured.insert_range(ValueRange({lower, step, count}));
  }

  auto block = std::make_unique<Block>();
  block->addArguments({total.getType(), total.getType()}, {loc, loc});
  IRMapping inside;
  SmallVector<Value> operands;
  moveIterations(loop, dimensions, *block);
  builder.setInsertionPointToStart(block.get());
  for (Value value : captured) {
    if (matchPattern(value, m_Constant())) {
      builder.clone(*value.getDefiningOp(), inside);
    } else {
      operands.push_back(value);
      inside.map(value, block->addArgument(value.getType(), value.getLoc()));
    }
  }
  block->walk([&](Operation *op) {
    for (OpOperand &operand : op->getOpOperands())
      operand.set(inside.lookupOrDefault(operand.get()));
  });

  builder.setInsertionPoint(loop);
  outliner.callOnThreads(builder, loc,
                         outliner.addFunction(std::move(block), loc), total,
                         iterationCycles, total, operands);
  loop->erase();
}

LogicalResult braid::lowerParallelLoops(ModuleOp module) {
  // Inner loops come first.
  SmallVector<LoopLikeOpInterface> loops;
  for (auto function : module.getOps<FunctionOpInterface>())
    function->walk([&](LoopLikeOpInterface loop) {
      if (isa<scf::ForallOp, scf::ParallelOp>(loop) &&
          loop->getNumResults() == 0 &&
          loop->hasAttrOfType<FloatAttr>(cyclesName))
        loops.push_back(loop);
    });
  if (loops.empty())
    return success();
  Outliner outliner(module);
  for (LoopLikeOpInterface loop : loops)
    outlineLoop(loop,
                loop->getAttrOfType<FloatAttr>(cyclesName).getValueAsDouble(),
                outliner);
  return outliner.getStatus();
}
