#include "Views.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

namespace mlir::braid::gpu_detail {

/// Keeps the work linear, and leaves bits for other buffers.
static constexpr size_t kMaxSegments = 128;

/// The bytes from the aligned pointer that a memref of `type` may touch.
static std::optional<std::pair<int64_t, int64_t>> getBytes(MemRefType type) {
  SmallVector<int64_t> strides;
  int64_t first = 0;
  if (!type.hasStaticShape() || !type.getElementType().isIntOrFloat() ||
      !llvm::is_contained({8U, 16U, 32U, 64U}, type.getElementTypeBitWidth()) ||
      failed(type.getStridesAndOffset(strides, first)) || first < 0)
    return std::nullopt;
  int64_t last = first, reach = 0, size = type.getElementTypeBitWidth() / 8;
  for (auto [extent, stride] : llvm::zip_equal(type.getShape(), strides))
    if (stride < 0 || extent == 0 ||
        llvm::MulOverflow(extent - 1, stride, reach) ||
        llvm::AddOverflow(last, reach, last) || !llvm::isInt<56>(last))
      return std::nullopt;
  if (!llvm::isInt<56>(last))
    return std::nullopt;
  return std::pair(first * size, (last + 1) * size);
}

/// Whether each instance of `value` is the same memory or none of it. What a
/// loop carries may be another part of one buffer in each iteration.
static bool isWholeBuffer(Value value) {
  if (auto argument = dyn_cast<BlockArgument>(value))
    return argument.getOwner()->isEntryBlock() &&
           isa<FunctionOpInterface>(argument.getOwner()->getParentOp());
  return isa<gpu::AllocOp, memref::AllocOp, memref::AllocaOp,
             memref::GetGlobalOp>(value.getDefiningOp());
}

bool Views::add(Operation *op, AliasClasses &aliases) {
  if (!isNarrowingView(op))
    return false;
  Value source = op->getOperand(0), view = op->getResult(0);
  Origin origin = origins.lookup_or(source, Origin{source, 0});
  auto type = dyn_cast<MemRefType>(view.getType());
  if (!type || !isWholeBuffer(origin.buffer))
    return false;
  if (auto bytes = dyn_cast<memref::ViewOp>(op)) {
    std::optional<int64_t> shift = getConstantIntValue(bytes.getByteShift());
    if (!shift || !llvm::isInt<48>(*shift))
      return false;
    origin.shift += *shift;
  }
  origins[view] = origin;
  auto bytes = getBytes(type);
  if (bytes)
    ranges[origin.buffer].push_back({aliases.getNode(view),
                                     origin.shift + bytes->first,
                                     origin.shift + bytes->second});
  return bytes.has_value();
}

void Views::widen(ValueRange values, AliasClasses &aliases) {
  for (Value value : llvm::make_filter_range(values, isReference))
    widened.push_back(aliases.getNode(value));
}

SmallVector<SmallVector<unsigned>>
Views::separate(AliasClasses &aliases, ArrayRef<unsigned> onDevice) {
  if (ranges.empty())
    return {};
  DenseSet<unsigned> used, wide;
  for (unsigned node : onDevice)
    used.insert(aliases.getLeader(node));
  for (unsigned node :
       llvm::concat<const unsigned>(widened, aliases.getEscapedNodes()))
    wide.insert(aliases.getLeader(node));

  SmallVector<SmallVector<unsigned>> segments;
  SmallVector<std::pair<unsigned, unsigned>> joins;
  // Two arguments or globals may overlap in any way, so only one is cut.
  DenseSet<unsigned> cutClasses;
  for (const auto &[buffer, views] : ranges) {
    unsigned whole = aliases.getNode(buffer);
    SmallVector<int64_t> cuts;
    for (const Range &view : views)
      if (used.contains(aliases.getLeader(view.node)))
        cuts.append({view.begin, view.end});
    llvm::sort(cuts);
    cuts.erase(llvm::unique(cuts), cuts.end());
    // Thinning the cuts only makes more views share a segment.
    if (size_t step = llvm::divideCeil(cuts.size(), kMaxSegments); step > 1) {
      for (size_t i = 0; i * step < cuts.size(); ++i)
        cuts[i] = cuts[i * step];
      cuts.resize(llvm::divideCeil(cuts.size(), step));
    }
    bool isAllocation =
        buffer.getDefiningOp() && !buffer.getDefiningOp<memref::GetGlobalOp>();
    bool isCut =
        cuts.size() > 2 &&
        (isAllocation || cutClasses.insert(aliases.getLeader(whole)).second);

    size_t first = segments.size();
    if (isCut)
      segments.append(cuts.size() + 1, {whole});
    for (const Range &view : views) {
      if (!isCut || wide.contains(aliases.getLeader(view.node))) {
        joins.emplace_back(view.node, whole);
        continue;
      }
      size_t from = llvm::upper_bound(cuts, view.begin) - cuts.begin();
      size_t to = llvm::lower_bound(cuts, view.end) - cuts.begin();
      for (size_t segment : llvm::seq_inclusive(from, to))
        segments[first + segment].push_back(view.node);
    }
  }
  for (auto [view, whole] : joins)
    aliases.join(view, whole);
  return segments;
}

} // namespace mlir::braid::gpu_detail
