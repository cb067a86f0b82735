#include "Layout.h"

#include "braid/dialect/TaskInterfaces.h"
#include "braid/transforms/packing/Packing.h"
#include "braid/transforms/support/ControlFlow.h"
#include "llvm/ADT/MapVector.h"

#include <map>

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::braid::plan_memory;

/// What the packer can add up.
static constexpr uint64_t maxTotalBytes = uint64_t(1) << 60;
/// The most buffers that an error names.
static constexpr size_t maxNamed = 32;

namespace {
class Layout {
public:
  Layout(FunctionPlan &function, const PlanOptions &options)
      : function(function), timeline(function.flow.timeline), options(options) {
  }

  LogicalResult run();

private:
  /// The pieces that the regions of one op make and that outlive their region,
  /// or for a task all of them, each with the number of its region.
  struct Pending {
    Operation *op;
    SmallVector<std::pair<Piece *, unsigned>> pieces = {};
  };

  Piece *make(Piece::Kind kind, Operation *op, Attribute space) {
    return &function.pieces.emplace_back(Piece{kind, op, space});
  }
  void raise(Piece *piece, Operation *from);
  void closeBranch(Pending &branch);
  LogicalResult closeTask(Pending &task);
  LogicalResult pack(Piece &parent);
  void reportCapacity(Piece &arena);

  FunctionPlan &function;
  Timeline &timeline;
  const PlanOptions &options;
  /// By the time of the op, latest first, so inner ops come before outer ones.
  std::map<int64_t, Pending, std::greater<>> pending;
  SmallVector<Piece *> outermost;
};
} // namespace

static void adopt(Piece &parent, Piece *child) {
  child->parent = &parent;
  parent.children.push_back(child);
  parent.span.include(child->span);
  parent.results |= child->results;
  parent.extent.alignment =
      std::max(parent.extent.alignment, child->extent.alignment);
}

/// Hands `piece` to the nearest op around `from` that has a say in its place.
void Layout::raise(Piece *piece, Operation *from) {
  for (; from->getParentOp() != function.flow.function;
       from = from->getParentOp()) {
    Operation *op = from->getParentOp();
    std::optional<ControlFlow> flow = ControlFlow::match(op);
    Span span = timeline.get(op);
    bool outlives = flow && !flow->isLoop() && piece->span.end > span.end &&
                    piece->holders.empty();
    if (outlives || isa<TaskOpInterface>(op))
      return pending.try_emplace(span.begin, Pending{op})
          .first->second.pieces.push_back(
              {piece, from->getParentRegion()->getRegionNumber()});
  }
  outermost.push_back(piece);
}

/// On the timeline, what the regions yield would seem to be alive together.
void Layout::closeBranch(Pending &branch) {
  llvm::stable_sort(branch.pieces, [](const auto &a, const auto &b) {
    return a.first->extent.bytes > b.first->extent.bytes;
  });
  DenseMap<std::pair<Attribute, unsigned>, unsigned> counts;
  llvm::MapVector<std::pair<Attribute, unsigned>, Piece *> overlays;
  for (auto [piece, region] : branch.pieces) {
    Piece *&overlay =
        overlays[{piece->space, counts[{piece->space, region}]++}];
    if (!overlay) {
      overlay = make(Piece::Overlay, branch.op, piece->space);
      overlay->extent.bytes = piece->extent.bytes;
    }
    adopt(*overlay, piece);
  }
  for (auto [key, overlay] : overlays)
    raise(overlay, branch.op);
}

/// A task may run at any time up to its end, but its own ops run in order.
LogicalResult Layout::closeTask(Pending &task) {
  Span run = *timeline.getRun(task.op);
  llvm::MapVector<Attribute, Piece *> frames;
  for (auto [piece, region] : task.pieces) {
    if (!timeline.get(task.op).contains(piece->span)) {
      piece->span.include(run);
      raise(piece, task.op);
      continue;
    }
    Piece *&frame = frames[piece->space];
    frame = frame ? frame : make(Piece::Frame, task.op, piece->space);
    adopt(*frame, piece);
  }
  for (auto [space, frame] : frames) {
    if (failed(pack(*frame)))
      return failure();
    frame->span = run;
    raise(frame, task.op);
  }
  return success();
}

LogicalResult Layout::pack(Piece &parent) {
  std::vector<packing::Buffer> buffers;
  uint64_t total = 0;
  for (Piece *child : parent.children) {
    buffers.push_back({child->span.begin, child->span.end,
                       child->getTotalBytes(), child->extent.alignment});
    total = llvm::SaturatingAdd(total, buffers.back().size,
                                child->extent.alignment);
  }
  if (total > maxTotalBytes)
    return emitError(parent.op->getLoc(),
                     "the buffers here take more than 2^60 bytes in all");

  // An inner packing that stopped as soon as it fits would leave no room.
  packing::Packing packed =
      packing::pack(buffers, {std::nullopt, options.steps});
  if (options.capacity && packed.size > options.capacity)
    packed = packing::pack(buffers, {options.capacity, options.steps});
  for (auto [child, offset] : llvm::zip_equal(parent.children, packed.offsets))
    child->offset = offset;
  packing::Peak peak = packing::findPeak(buffers);
  parent.extent.bytes = packed.size;
  parent.peakBytes = peak.bytes;
  parent.peakTime = peak.time;
  return success();
}

void Layout::reportCapacity(Piece &arena) {
  InFlightDiagnostic error = emitError(arena.op->getLoc(), "the arena ");
  if (arena.space)
    error << "in memory space " << arena.space << " ";
  error << "does not fit in " << options.capacity
        << " bytes: the best packing found takes " << arena.extent.bytes
        << ", and " << arena.peakBytes << " are alive at once";
  SmallVector<Piece *> alive =
      llvm::filter_to_vector(arena.children, [&](Piece *piece) {
        return piece->span.contains({arena.peakTime, arena.peakTime + 1});
      });
  llvm::stable_sort(alive, [](Piece *a, Piece *b) {
    return a->getTotalBytes() > b->getTotalBytes();
  });
  for (Piece *piece : ArrayRef(alive).take_front(maxNamed)) {
    while (piece->kind == Piece::Overlay)
      piece = piece->children.front();
    error.attachNote(piece->op->getLoc())
        << piece->getTotalBytes() << " bytes are alive at the peak";
  }
  if (alive.size() > maxNamed)
    error.attachNote() << "and " << alive.size() - maxNamed << " smaller ones";
}

LogicalResult Layout::run() {
  for (Piece *piece :
       llvm::to_vector(llvm::make_pointer_range(function.pieces)))
    raise(piece, piece->op);
  for (; !pending.empty(); pending.erase(pending.begin())) {
    Pending &next = pending.begin()->second;
    if (!isa<TaskOpInterface>(next.op))
      closeBranch(next);
    else if (failed(closeTask(next)))
      return failure();
  }

  // Results that may die apart are lent apart.
  llvm::MapVector<std::pair<Attribute, int>, Piece *> storages;
  auto getStorage = [&](Attribute space, int result) -> Piece & {
    Piece *&storage = storages[{space, result}];
    if (!storage)
      storage = make(Piece::Storage, function.flow.function, space);
    return *storage;
  };
  // The signature should not depend on what the body happens to need.
  if (function.arena == Arena::Argument)
    getStorage(Attribute(), -1);
  for (Piece *piece : outermost)
    adopt(getStorage(piece->space, piece->results.find_first()), piece);
  for (auto [key, storage] : storages) {
    if (failed(pack(*storage)))
      return failure();
    if (options.capacity && storage->extent.bytes > options.capacity) {
      reportCapacity(*storage);
      return failure();
    }
    function.storages.push_back(storage);
  }
  return success();
}

LogicalResult plan_memory::layOut(FunctionPlan &function,
                                  const PlanOptions &options) {
  return Layout(function, options).run();
}
