#include "braid/transforms/kernels/Schedule.h"

#include "mlir/IR/Builders.h"
#include "mlir/Interfaces/DataLayoutInterfaces.h"

using namespace mlir;
using namespace mlir::braid::kernels;

static constexpr int64_t maxCopies = 256, maxWidth = 64;

int64_t Schedule::getCopies(LoopSet loops) const {
  int64_t copies = 1;
  for (auto [loop, factor] : llvm::enumerate(unroll))
    if (loops & only(static_cast<int64_t>(loop)))
      copies *= factor;
  return copies;
}

int64_t Schedule::getStepBytes(const Kernel &kernel, Value load) const {
  return getCopies(kernel.getLoops(load)) * width *
         static_cast<int64_t>(DataLayout().getTypeSize(load.getType()));
}

std::optional<int64_t> Schedule::getPanelRowBytes(const Kernel &kernel) const {
  LoopSet inside = 0;
  for (int64_t loop : llvm::reverse(order)) {
    if (loop == vectorLoop)
      break;
    inside |= only(loop);
  }
  int64_t bytes = 0;
  for (Value load : kernel.getPanelLoads(vectorLoop)) {
    if (kernel.getLoops(load) & inside)
      return std::nullopt;
    bytes += getStepBytes(kernel, load);
  }
  if (bytes == 0 || bytes > maxPanelBytes)
    return std::nullopt;
  SmallVector<int64_t> reductions = kernel.getLoopsIn(kernel.reductions);
  for (int64_t loop : llvm::drop_begin(reductions)) {
    if (kernel.extents[loop] < 0 ||
        kernel.extents[loop] > maxPanelBytes / bytes)
      return std::nullopt;
    bytes *= kernel.extents[loop];
  }
  return bytes;
}

DictionaryAttr Schedule::toAttribute(MLIRContext *context) const {
  Builder builder(context);
  NamedAttrList list;
  auto addIf = [&](bool isSet, StringRef name, Attribute value) {
    if (isSet)
      list.append(name, value);
  };
  list.append("order", builder.getDenseI64ArrayAttr(order));
  list.append("unroll", builder.getDenseI64ArrayAttr(unroll));
  addIf(vectorLoop >= 0, "vector", builder.getI64IntegerAttr(vectorLoop));
  addIf(vectorLoop >= 0, "width", builder.getI64IntegerAttr(width));
  addIf(block, "block", builder.getI64IntegerAttr(block));
  addIf(packs, "pack", builder.getUnitAttr());
  addIf(threadLoop >= 0, "threads", builder.getI64IntegerAttr(threadLoop));
  addIf(threadLoop >= 0, "cycles", builder.getF64FloatAttr(cycles));
  addIf(fastMath, "fast_math", builder.getUnitAttr());
  return list.getDictionary(context);
}

static bool suits(const Schedule &schedule, const Kernel &kernel) {
  SmallVector<int64_t> parallel = kernel.getLoopsIn(~kernel.reductions);
  if (!std::is_permutation(parallel.begin(), parallel.end(),
                           schedule.order.begin(), schedule.order.end()) ||
      schedule.unroll.size() != kernel.extents.size() ||
      schedule.vectorLoop < -1 || schedule.vectorLoop >= kernel.getNumLoops() ||
      !llvm::isPowerOf2_64(schedule.width) || schedule.width < 1 ||
      schedule.width > maxWidth || schedule.block < 0 ||
      !llvm::isInt<32>(schedule.block) ||
      (schedule.threadLoop != -1 &&
       !llvm::is_contained(parallel, schedule.threadLoop)))
    return false;

  int64_t copies = 1;
  for (int64_t loop : llvm::seq(kernel.getNumLoops())) {
    bool isOrdered =
        (kernel.reductions & only(loop)) && loop != schedule.vectorLoop;
    int64_t factor = schedule.unroll[loop];
    if (factor < 1 || factor > (isOrdered ? 1 : maxCopies / copies))
      return false;
    copies *= factor;
  }

  if (kernel.reductions & only(schedule.vectorLoop))
    return !schedule.block && !schedule.packs &&
           !kernel.getCombiners(schedule.fastMath).empty();
  return kernel.reductions || !schedule.block;
}

std::optional<Schedule> Schedule::read(Attribute attribute,
                                       const Kernel &kernel) {
  auto list = dyn_cast<DictionaryAttr>(attribute);
  if (!list)
    return std::nullopt;
  Schedule schedule;
  size_t numRead = 0;
  auto readLoops = [&](StringRef name, SmallVector<int64_t> &field) {
    if (auto loops = list.getAs<DenseI64ArrayAttr>(name); loops && ++numRead)
      field = llvm::to_vector(loops.asArrayRef());
  };
  auto readNumber = [&](StringRef name, int64_t &field) {
    if (auto number = list.getAs<IntegerAttr>(name);
        number && number.getType().isSignlessInteger(64) && ++numRead)
      field = number.getInt();
  };
  readLoops("order", schedule.order);
  readLoops("unroll", schedule.unroll);
  readNumber("vector", schedule.vectorLoop);
  readNumber("width", schedule.width);
  readNumber("block", schedule.block);
  readNumber("threads", schedule.threadLoop);
  if (auto cycles = list.getAs<FloatAttr>("cycles"); cycles && ++numRead)
    schedule.cycles = cycles.getValueAsDouble();
  schedule.packs = list.getAs<UnitAttr>("pack") && ++numRead;
  schedule.fastMath = list.getAs<UnitAttr>("fast_math") && ++numRead;
  if (numRead != list.size() || !suits(schedule, kernel))
    return std::nullopt;
  return schedule;
}
