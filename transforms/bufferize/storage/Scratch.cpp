#include "Scratch.h"

#include "Families.h"
#include "braid/transforms/bufferize/analysis/MemRefs.h"
#include "braid/transforms/bufferize/ir/Buffers.h"
#include "braid/transforms/packing/Packing.h"
#include "braid/transforms/support/ControlFlow.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Interfaces/DataLayoutInterfaces.h"
#include "llvm/ADT/MapVector.h"

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::braid::bufferize;

/// Keeps the sum of all sizes within what the packer takes.
static constexpr double maxScratchBytes = 0x1p40;
/// The steps of search for each buffer, so that the time stays linear.
static constexpr uint64_t stepsPerBuffer = 64;

uint64_t bufferize::getElementBytes(AllocOp op) {
  return llvm::PowerOf2Ceil(
      DataLayout::closest(op).getTypeSize(op.getType().getElementType()));
}

bool bufferize::isScratch(AllocOp op) {
  MemRefType type = op.getType();
  return type.hasStaticShape() && type.getLayout().isIdentity() &&
         type.getElementType().isIntOrIndexOrFloat() &&
         visitUsesOfViews(op, [&](OpOperand &use) {
           Operation *user = use.getOwner();
           return !isHandedOn(use) && !isHidden(user) &&
                  !isa<GiveOp, TakeOp, arith::SelectOp,
                       memref::ExtractAlignedPointerAsIndexOp>(user) &&
                  !(isa<CallOpInterface>(user) &&
                    llvm::any_of(user->getResults(), holdsBuffer)) &&
                  user->getParentOfType<TaskOpInterface>() ==
                      op->getParentOfType<TaskOpInterface>();
         });
}

namespace {
/// The allocations that one outermost loop runs in order.
class LoopScratch {
public:
  explicit LoopScratch(unsigned alignment) : alignment(alignment) {}

  /// Numbers the ops in `op`, and finds the allocations among them.
  void collect(Operation *op);
  /// Allocates with `builder`.
  void share(OpBuilder &builder);

private:
  /// The buffers of one of these can serve as each other's spares.
  using Kind = std::tuple<Attribute, Type, int64_t>;
  struct Temporary {
    SmallVector<AllocOp, 1> ops;
    packing::Buffer buffer;
  };

  void add(AllocOp op, SmallVectorImpl<Temporary> &temporaries,
           DenseMap<Value, unsigned> &indices);

  unsigned alignment;
  /// When each op ends.
  DenseMap<Operation *, int64_t> ends;
  llvm::MapVector<Kind, SmallVector<AllocOp>> allocations;
};
} // namespace

void LoopScratch::collect(Operation *op) {
  for (Region &region : op->getRegions())
    for (Operation &nested : region.getOps()) {
      if (auto alloc = dyn_cast<AllocOp>(nested);
          alloc && alloc.getType().hasStaticShape()) {
        MemRefType type = alloc.getType();
        double count = 1;
        for (int64_t size : type.getShape())
          count *= static_cast<double>(size);
        if (count < maxScratchBytes)
          allocations[{type.getMemorySpace(), type.getElementType(),
                       type.getNumElements()}]
              .push_back(alloc);
      }
      if (nested.getNumRegions() && ControlFlow::match(&nested))
        collect(&nested);
      ends.try_emplace(&nested, ends.size() + 1);
    }
}

void LoopScratch::add(AllocOp op, SmallVectorImpl<Temporary> &temporaries,
                      DenseMap<Value, unsigned> &indices) {
  int64_t begin = ends.at(op) - 1, end = begin + 1;
  visitUsesOfViews(op, [&](OpOperand &use) {
    end = std::max(
        end, ends.at(op->getBlock()->findAncestorOpInBlock(*use.getOwner())));
    return true;
  });
  // An elementwise op takes over an input that dies there.
  Operation *user = op->getNextNode();
  for (Value input : getOverwritableInputs(op)) {
    Value root = getViewRoot(input);
    auto found = indices.find(root);
    auto isOtherView = [&](Value operand) {
      return operand != input && getViewRoot(operand) == root;
    };
    if (found == indices.end() || root.getParentBlock() != op->getBlock() ||
        temporaries[found->second].buffer.end != ends.at(user) ||
        llvm::any_of(user->getOperands(), isOtherView) ||
        !visitUsesOfViews(root, [&](OpOperand &use) {
          return !user->isProperAncestor(use.getOwner());
        }))
      continue;
    unsigned index = found->second;
    temporaries[index].ops.push_back(op);
    temporaries[index].buffer.end = end;
    indices[op] = index;
    return;
  }
  indices[op] = temporaries.size();
  uint64_t bytes = getElementBytes(op);
  temporaries.push_back({{op},
                         {begin, end, bytes * op.getType().getNumElements(),
                          std::max<uint64_t>(alignment, bytes)}});
}

void LoopScratch::share(OpBuilder &builder) {
  struct Space {
    SmallVector<Temporary> temporaries;
    /// What spares for each kind would take.
    uint64_t bytesApart = 0;
  };
  auto getBuffers = [](ArrayRef<Temporary> temporaries) {
    std::vector<packing::Buffer> buffers;
    for (const Temporary &temporary : temporaries)
      buffers.push_back(temporary.buffer);
    return buffers;
  };
  if (allocations.size() < 2)
    return;

  llvm::MapVector<Attribute, Space> spaces;
  SmallVector<Operation *> erased;
  for (auto &[kind, ops] : allocations) {
    // The others can use the spares of what the loop carries.
    if (!llvm::all_of(ops, isScratch))
      continue;
    Space &space = spaces[std::get<Attribute>(kind)];
    size_t first = space.temporaries.size();
    DenseMap<Value, unsigned> indices;
    for (AllocOp op : ops)
      add(op, space.temporaries, indices);
    space.bytesApart +=
        packing::findPeak(
            getBuffers(ArrayRef(space.temporaries).drop_front(first)))
            .bytes;
  }

  for (auto &[attribute, space] : spaces) {
    std::vector<packing::Buffer> buffers = getBuffers(space.temporaries);
    if (packing::findPeak(buffers).bytes >= space.bytesApart)
      continue;
    packing::Packing packed =
        packing::pack(buffers, {std::nullopt, stepsPerBuffer * buffers.size()});
    if (packed.size >= space.bytesApart)
      continue;
    AllocOp first = space.temporaries.front().ops.front();
    Value all =
        allocate(builder, first.getLoc(),
                 MemRefType::get({static_cast<int64_t>(packed.size)},
                                 builder.getI8Type(), AffineMap(), attribute),
                 {}, getNote(first));
    for (auto [temporary, offset] :
         llvm::zip_equal(space.temporaries, packed.offsets)) {
      for (AllocOp op : temporary.ops) {
        OpBuilder here(op);
        Value shift = arith::ConstantOp::create(
            here, op.getLoc(), here.getIndexAttr(static_cast<int64_t>(offset)));
        op->replaceAllUsesWith(memref::ViewOp::create(
            here, op.getLoc(), op.getType(), all, shift, ValueRange()));
      }
    }
    for (Temporary &temporary : space.temporaries)
      for (AllocOp op : temporary.ops)
        erased.push_back(op);
  }
  for (Operation *op : erased)
    op->erase();
}

void bufferize::shareScratch(const Function &function,
                             const BufferizeOptions &options) {
  // Memory from a hook may have no view as bytes.
  if (options.allocationFn)
    return;
  auto shareIn = [&](Operation *loop, OpBuilder builder) {
    LoopScratch scratch(options.bufferAlignment);
    scratch.collect(loop);
    scratch.share(builder);
  };
  FunctionOpInterface op = function.op;
  if (function.isInternal && function.isCalledInLoop)
    return shareIn(op, OpBuilder(&op.front(), op.front().begin()));
  SmallVector<Operation *> loops;
  op->walk<WalkOrder::PreOrder>([&](Operation *nested) {
    std::optional<ControlFlow> flow =
        nested->getNumRegions() ? ControlFlow::match(nested) : std::nullopt;
    if (!flow || !flow->isLoop())
      return WalkResult::advance();
    loops.push_back(nested);
    return WalkResult::skip();
  });
  for (Operation *loop : loops)
    shareIn(loop, OpBuilder(loop));
}
