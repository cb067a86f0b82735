// Chooses a schedule for each kernel, by trying them on a model of the core.

#include "Costs.h"
#include "Steps.h"
#include "braid/transforms/kernels/Schedule.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/Interfaces/DataLayoutInterfaces.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::braid::kernels;
using namespace mlir::braid::optimize;

/// The strides that the buffer of `tensor` will have, in all likelihood.
static SmallVector<int64_t> guessStrides(Value tensor) {
  auto slice = tensor.getDefiningOp<tensor::ExtractSliceOp>();
  if (!slice)
    return computeSuffixProduct(llvm::map_to_vector(
        cast<ShapedType>(tensor.getType()).getShape(),
        [](int64_t size) { return std::max<int64_t>(guessSize(size), 1); }));
  llvm::SmallBitVector dropped = slice.getDroppedDims();
  SmallVector<int64_t> strides;
  for (auto [dim, stride, step] : llvm::enumerate(
           guessStrides(slice.getSource()), slice.getStaticStrides()))
    if (!dropped[dim])
      strides.push_back((Linear(stride) * guessSize(step)).getOffset());
  return strides;
}

namespace {
class Scheduler {
public:
  Scheduler(const Kernel &kernel, const OptimizePassOptions &options);

  Schedule choose();

private:
  int64_t getExtent(int64_t loop) const {
    return guessSize(kernel.extents[loop]);
  }
  double countIterations(LoopSet loops) const;
  /// Empty if the lanes have no one distance.
  std::optional<int64_t> getLaneStride(const Access &access,
                                       int64_t loop) const;
  double getAccessCost(const Access &access, bool varies) const;
  LoopSet getRows(int64_t vectorLoop) const;

  void startWith(int64_t vectorLoop);
  double estimate(ArrayRef<int64_t> loops);
  void consider();
  void tryTiles();

  void chooseOrder();
  void chooseBlock();
  void chooseThreads();

  const Kernel &kernel;
  const OptimizePassOptions &options;
  /// In the order of the first output's dimensions.
  SmallVector<int64_t> parallel;
  int64_t maxWidth, numParts = 0;

  Schedule current, best;
  double bestCost = std::numeric_limits<double>::infinity();
  /// The costs under `current`'s vector loop, by the loops that they vary with.
  llvm::SmallMapVector<LoopSet, double, 8> costs;
};
} // namespace

Scheduler::Scheduler(const Kernel &kernel, const OptimizePassOptions &options)
    : kernel(kernel), options(options) {
  for (const std::optional<Linear> &index : kernel.stores[0].indices)
    if (auto loop = index.value_or(0).asLoop())
      parallel.push_back(*loop);
  unsigned bits = 32;
  auto widen = [&](const Access &access) {
    Type type = getPartType(getElementTypeOrSelf(access.source));
    bits = std::max(bits, type.isIndex() ? 64 : type.getIntOrFloatBitWidth());
  };
  llvm::for_each(llvm::make_second_range(kernel.loads), widen);
  llvm::for_each(kernel.stores, widen);
  maxWidth = options.vectorBits / bits;
  for (const Access &store : kernel.stores)
    numParts += countParts(getElementTypeOrSelf(store.source));
}

double Scheduler::countIterations(LoopSet loops) const {
  double count = 1;
  for (int64_t loop : kernel.getLoopsIn(loops))
    count *= static_cast<double>(getExtent(loop));
  return count;
}

std::optional<int64_t> Scheduler::getLaneStride(const Access &access,
                                                int64_t loop) const {
  for (auto [index, operand] : llvm::zip(access.indices, access.operands))
    if (!index && (kernel.getLoops(operand) & only(loop)))
      return std::nullopt;
  Linear sum;
  for (auto [index, stride] :
       llvm::zip_equal(access.indices, guessStrides(access.source)))
    sum = sum + Linear(index.value_or(0).getFactor(loop)) * stride;
  return sum.getOffset();
}

double Scheduler::getAccessCost(const Access &access, bool varies) const {
  auto parts =
      static_cast<double>(countParts(getElementTypeOrSelf(access.source)));
  if (!varies)
    return parts;
  double stride = std::abs(static_cast<double>(
      getLaneStride(access, current.vectorLoop).value_or(0)));
  if (stride == 0 || stride * parts > maxShuffledStride)
    return 6 * parts * static_cast<double>(std::max<int64_t>(current.width, 4));
  return stride * parts == 1 ? 1 : 2 * stride * parts;
}

/// The parallel loops whose iterations all read the same panels.
LoopSet Scheduler::getRows(int64_t vectorLoop) const {
  SmallVector<Value> panels = kernel.getPanelLoads(vectorLoop);
  LoopSet rows = panels.empty() ? 0 : kernel.getAllLoops() & ~kernel.reductions;
  for (Value load : panels)
    rows &= ~kernel.getLoops(load);
  return rows;
}

void Scheduler::startWith(int64_t vectorLoop) {
  current = Schedule();
  current.fastMath = options.fastMath;
  current.vectorLoop = vectorLoop;
  current.unroll.assign(kernel.getNumLoops(), 1);
  if (vectorLoop >= 0)
    current.width = static_cast<int64_t>(
        llvm::PowerOf2Ceil(std::min(maxWidth, getExtent(vectorLoop))));

  costs.clear();
  auto varies = [&](LoopSet loops) { return (loops & only(vectorLoop)) != 0; };
  kernel.op.getBlock()->walk([&](Operation *op) {
    if (op->getNumResults() == 0 || kernel.loads.contains(op->getResult(0)))
      return;
    LoopSet loops = kernel.getLoops(op->getResult(0));
    costs[loops] +=
        getCost(op, varies(loops) ? current.width : 1, options.fastMath);
  });
  // A panel is gathered once for all the rows.
  SmallVector<Value> panels = kernel.getPanelLoads(vectorLoop);
  double rows = countIterations(getRows(vectorLoop));
  for (const auto &[value, access] : kernel.loads) {
    LoopSet loops = kernel.getLoops(value);
    double cost = getAccessCost(access, varies(loops));
    if (rows > maxShortLoop && llvm::is_contained(panels, value)) {
      costs[kernel.getAllLoops()] += (cost - 1) / rows;
      cost = 1;
    }
    costs[loops] += cost;
  }
  LoopSet outputs = kernel.getAllLoops() & ~kernel.reductions;
  for (const Access &store : kernel.stores)
    costs[outputs] +=
        getAccessCost(store, varies(outputs)) * (kernel.reductions ? 2 : 1);
  if (varies(kernel.reductions))
    costs[outputs] += 4 * std::log2(current.width);

  // Short loops are unrolled, so that their iterations share what they can.
  for (int64_t loop : llvm::reverse(parallel))
    if (loop != vectorLoop && getExtent(loop) <= maxShortLoop &&
        current.getCopies(outputs) * getExtent(loop) <= 2 * maxShortLoop)
      current.unroll[loop] = getExtent(loop);
}

/// The cost of `loops` and what is inside them, with their last, smaller steps.
double Scheduler::estimate(ArrayRef<int64_t> loops) {
  if (!loops.empty()) {
    int64_t loop = loops.front(), step = current.getStep(loop);
    int64_t whole = getExtent(loop) / step, rest = getExtent(loop) % step;
    double cost = 0;
    if (whole)
      cost = static_cast<double>(whole) * estimate(loops.drop_front());
    if (rest) {
      llvm::SaveAndRestore restore(
          current.unroll[loop],
          llvm::divideCeilSigned(rest, step / current.unroll[loop]));
      cost += estimate(loops.drop_front());
    }
    return cost;
  }

  double steps = 1, inner = 1, outer = 1;
  for (int64_t loop : kernel.getLoopsIn(kernel.reductions))
    steps *= static_cast<double>(
        llvm::divideCeilSigned(getExtent(loop), current.getStep(loop)));
  for (auto [varying, cost] : costs)
    (varying & kernel.reductions ? inner : outer) +=
        cost * static_cast<double>(current.getCopies(varying));
  // An accumulator takes a term every four cycles.
  constexpr double latency = 4 * instructionsPerCycle;
  return outer + (kernel.reductions ? steps * std::max(inner, latency) : 0);
}

void Scheduler::consider() {
  int64_t registers = options.vectorBits == 512 ? 32 : 16;
  int64_t copies = current.getCopies(kernel.getAllLoops());
  int64_t vectors = current.getCopies(only(current.vectorLoop));
  double size = 0;
  for (auto [varying, cost] : costs)
    if (varying & kernel.reductions)
      size += cost * static_cast<double>(current.getCopies(varying));
  bool isFirst =
      vectors == 1 && llvm::all_of(parallel, [&](int64_t loop) {
        return current.unroll[loop] == 1 || getExtent(loop) <= maxShortLoop;
      });
  if (!isFirst && (size > 128 || (copies + vectors) * numParts + 2 > registers))
    return;
  // More copies take longer to compile, and so must gain something.
  double cost =
      estimate(parallel) * (1 + static_cast<double>(copies) / 200) + 8 * size;
  if (cost < bestCost) {
    bestCost = cost;
    best = current;
  }
}

/// Unrolls the vector loop and one other, for a tile of accumulators.
void Scheduler::tryTiles() {
  auto forEachFactor = [&](int64_t loop, function_ref<void()> body) {
    body();
    if (loop < 0 || current.unroll[loop] != 1)
      return;
    int64_t steps =
        llvm::divideCeilSigned(getExtent(loop), current.getStep(loop));
    llvm::SaveAndRestore restore(current.unroll[loop]);
    for (int64_t factor : {2, 3, 4, 6, 8}) {
      current.unroll[loop] = factor;
      if (factor <= steps)
        body();
    }
  };
  forEachFactor(current.vectorLoop, [&] {
    consider();
    for (int64_t loop : llvm::reverse(parallel))
      if (loop != current.vectorLoop)
        forEachFactor(loop, [&] { consider(); });
  });
}

void Scheduler::chooseOrder() {
  int64_t vectorLoop = best.vectorLoop;
  LoopSet inside = getRows(vectorLoop);
  // Of a transposed operand, the next row uses the rest of each cache line.
  for (const Access &access : llvm::make_second_range(kernel.loads))
    if (!kernel.reductions && vectorLoop >= 0 &&
        std::abs(static_cast<double>(
            getLaneStride(access, vectorLoop).value_or(0))) > maxShuffledStride)
      for (int64_t loop : parallel)
        if (getLaneStride(access, loop) == 1)
          inside |= only(loop);
  best.order = parallel;
  llvm::stable_sort(best.order, [&](int64_t lhs, int64_t rhs) {
    auto getDepth = [&](int64_t loop) {
      return loop == vectorLoop ? 1 : 2 * ((inside & only(loop)) != 0);
    };
    return getDepth(lhs) < getDepth(rhs);
  });
}

void Scheduler::chooseBlock() {
  std::optional<int64_t> rowBytes = best.getPanelRowBytes(kernel);
  if (!rowBytes)
    return;
  int64_t first = kernel.getLoopsIn(kernel.reductions).front();
  double passes = 1;
  for (int64_t loop : kernel.getLoopsIn(getRows(best.vectorLoop)))
    passes *= static_cast<double>(
        llvm::divideCeilSigned(getExtent(loop), best.getStep(loop)));
  bool isGathered =
      llvm::any_of(kernel.getPanelLoads(best.vectorLoop), [&](Value load) {
        return getLaneStride(kernel.loads.lookup(load), best.vectorLoop) != 1;
      });
  bool isSpread = getExtent(best.vectorLoop) > best.getStep(best.vectorLoop);
  double bytes = static_cast<double>(*rowBytes) * countIterations(only(first));

  if ((isGathered && passes >= 2) ||
      (isSpread && passes >= 8 && bytes >= 8 << 10)) {
    best.packs = true;
    int64_t numBlocks =
        llvm::divideCeilSigned(getExtent(first), maxPanelBytes / *rowBytes);
    if (numBlocks > 1 || ShapedType::isDynamic(kernel.extents[first]))
      best.block = llvm::divideCeilSigned(getExtent(first), numBlocks);
  } else if (!isGathered && isSpread && passes == 1 && bytes >= 128 << 10) {
    // The prefetcher follows only so many rows.
    best.block = 8;
  }
}

void Scheduler::chooseThreads() {
  constexpr int64_t enoughSteps = 8;
  constexpr double minCycles = 30'000, bytesPerCycle = 12;
  // A cheap op on a large tensor uses threads too. On one, it would pull the
  // other cores' parts out of their caches.
  double bytes = 0;
  auto addBytes = [&](const Access &access, LoopSet loops) {
    bytes += countIterations(loops) *
             static_cast<double>(
                 DataLayout().getTypeSize(getElementTypeOrSelf(access.source)));
  };
  for (const auto &[value, access] : kernel.loads)
    addBytes(access, kernel.getLoops(value));
  for (const Access &store : kernel.stores)
    addBytes(store, ~kernel.reductions);
  double cycles =
      std::max(bestCost / instructionsPerCycle, bytes / bytesPerCycle);
  if (cycles < minCycles && !kernel.op.hasDynamicShape())
    return;
  best.cycles = cycles / countIterations(kernel.getAllLoops());
  int64_t most = 1;
  // By the output's layout, so that a core gets the same rows in each op.
  for (int64_t loop : parallel) {
    int64_t steps = llvm::divideCeilSigned(getExtent(loop), best.getStep(loop));
    if (steps > most && most < enoughSteps) {
      most = steps;
      best.threadLoop = loop;
    }
  }
}

Schedule Scheduler::choose() {
  SmallVector<int64_t> candidates(llvm::reverse(parallel));
  if (!kernel.getCombiners(options.fastMath).empty())
    llvm::append_range(candidates, kernel.getLoopsIn(kernel.reductions));
  llvm::erase_if(candidates, [&](int64_t loop) { return getExtent(loop) < 2; });
  candidates.push_back(-1);
  for (int64_t loop : candidates) {
    startWith(loop);
    if (kernel.reductions)
      tryTiles();
    else
      consider();
  }
  chooseOrder();
  chooseBlock();
  if (options.parallel)
    chooseThreads();
  return best;
}

static void describe(const Kernel &kernel, const Schedule &schedule) {
  InFlightDiagnostic remark = emitRemark(kernel.op.getLoc(), "scheduled with ");
  if (schedule.vectorLoop < 0)
    remark << "no vectors";
  else
    remark << "vectors of " << schedule.width << " along d"
           << schedule.vectorLoop;
  if (kernel.reductions & only(schedule.vectorLoop))
    remark << ", a reduction";
  for (auto [loop, factor] : llvm::enumerate(schedule.unroll))
    if (factor > 1)
      remark << "; d" << loop << " unrolled " << factor << " times";
  if (schedule.block)
    remark << "; the first reduction in blocks of " << schedule.block;
  if (schedule.packs)
    remark << "; panels copied to the stack";
  if (schedule.threadLoop >= 0)
    remark << "; d" << schedule.threadLoop << " on threads";
}

void optimize::schedule(Operation *function,
                        const OptimizePassOptions &options) {
  function->walk([&](linalg::LinalgOp op) {
    // Buffers may overlap, and a copy becomes a `memcpy`.
    if (!op.hasPureTensorSemantics() || isa<linalg::CopyOp>(op))
      return;
    std::optional<Kernel> kernel = Kernel::analyze(op);
    if (!kernel) {
      op->removeDiscardableAttr(scheduleName);
      if (options.remarks)
        emitRemark(op.getLoc(), "not scheduled: it has a type, an indexing map "
                                "or an op that vectors do not cover");
      return;
    }
    Schedule chosen = Scheduler(*kernel, options).choose();
    op->setDiscardableAttr(scheduleName, chosen.toAttribute(op.getContext()));
    if (options.remarks)
      describe(*kernel, chosen);
  });
}
