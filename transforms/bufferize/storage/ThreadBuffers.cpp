#include "ThreadBuffers.h"

#include "Scratch.h"
#include "braid/transforms/bufferize/ir/Buffers.h"
#include "braid/transforms/support/ControlFlow.h"
#include "braid/transforms/support/Loops.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::braid::bufferize;

/// The most bytes for one temporary of all threads together. Where they run in
/// turn, all but one thread's are idle.
static constexpr double maxBytes = 16 << 20;
static constexpr unsigned cacheLine = 64;

/// The forall whose thread runs `op`, with only loops and branches between.
static scf::ForallOp findThread(Operation *op) {
  do
    op = op->getParentOp();
  while (ControlFlow::match(op));
  return dyn_cast<scf::ForallOp>(op);
}

/// How many steps each dimension takes. Empty unless all are constant.
static SmallVector<int64_t> getTripCounts(scf::ForallOp op) {
  SmallVector<int64_t> counts;
  for (auto [lower, upper, step] :
       llvm::zip_equal(op.getStaticLowerBound(), op.getStaticUpperBound(),
                       op.getStaticStep())) {
    if (!llvm::isInt<32>(lower) || !llvm::isInt<32>(upper) || step <= 0 ||
        upper <= lower)
      return {};
    counts.push_back(llvm::divideCeilSigned(upper - lower, step));
  }
  return counts;
}

static void gather(AllocOp op, scf::ForallOp forall, unsigned alignment) {
  SmallVector<int64_t> counts = getTripCounts(forall);
  uint64_t elementBytes = getElementBytes(op);
  double total = elementBytes;
  for (int64_t factor :
       llvm::concat<const int64_t>(ArrayRef(counts), op.getType().getShape()))
    total *= static_cast<double>(factor);
  if (counts.empty() || total > maxBytes || total == 0)
    return;

  Location loc = op.getLoc();
  OpBuilder builder(op);
  auto constant = [&](int64_t value) -> Value {
    return arith::ConstantOp::create(builder, loc, builder.getIndexAttr(value));
  };
  // Parts are aligned as buffers are, so no two threads share a cache line.
  int64_t bytes = llvm::alignTo(elementBytes * op.getType().getNumElements(),
                                std::max(alignment, cacheLine));
  Value offset = constant(0);
  for (size_t dim = counts.size(); dim-- > 0; bytes *= counts[dim]) {
    Value steps = builder.createOrFold<arith::DivUIOp>(
        loc,
        builder.createOrFold<arith::SubIOp>(
            loc, forall.getInductionVar(dim),
            constant(forall.getStaticLowerBound()[dim])),
        constant(forall.getStaticStep()[dim]));
    offset = builder.createOrFold<arith::AddIOp>(
        loc, arith::MulIOp::create(builder, loc, steps, constant(bytes)),
        offset);
  }
  OpBuilder outside(forall);
  Value all =
      allocate(outside, loc, MemRefType::get({bytes}, builder.getI8Type()), {},
               getNote(op));
  op->replaceAllUsesWith(memref::ViewOp::create(builder, loc, op.getType(), all,
                                                offset, ValueRange()));
  op.erase();
}

void bufferize::gatherThreadBuffers(const Function &function,
                                    const BufferizeOptions &options) {
  // A hook may already give each thread its own, as on the stack.
  if (options.allocationFn)
    return;
  LoopFinder loops;
  SmallVector<std::pair<AllocOp, scf::ForallOp>> found;
  function.op->walk([&](AllocOp op) {
    if (scf::ForallOp forall = findThread(op);
        forall && !findThread(forall) &&
        (function.isCalledInLoop || loops.isInLoop(forall)) &&
        !op.getType().getMemorySpace() && isScratch(op))
      found.emplace_back(op, forall);
  });
  for (auto [op, forall] : found)
    gather(op, forall, options.bufferAlignment);
}
