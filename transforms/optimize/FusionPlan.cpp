#include "FusionPlan.h"

#include "Costs.h"
#include "Elements.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/MapVector.h"

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::braid::optimize;
using kernels::LoopSet;
using kernels::only;

/// Bounds the work for each root, and so keeps fusion linear.
static constexpr int64_t maxBodyOps = 400;

namespace {
/// An element that each iteration of a root needs.
struct Demand {
  Indices indices;
  /// Numbers the branch that it is under, which no other demand can share.
  unsigned branch = 0;
  bool operator==(const Demand &other) const {
    return branch == other.branch && indices == other.indices;
  }
};

struct Producer {
  /// Of one element, alone and with the ops that only this one reads.
  double cost = 0, chainCost = 0;
  int64_t numOps = 1;
  /// The position of the next op that updates what that chain reads. A read
  /// that moved past it would cost a copy.
  unsigned deadline = std::numeric_limits<unsigned>::max();
  /// Whether some reader needs the whole result in memory.
  bool isNeededWhole = false;
  llvm::SmallMapVector<Operation *, SmallVector<Demand, 1>, 2> demands;
};

struct Root {
  SmallVector<int64_t> extents;
  LoopSet reductions = 0;
  int64_t numOps = 0;
};

class FusionPlanner {
public:
  explicit FusionPlanner(const OptimizePassOptions &options)
      : options(options) {}

  FusionPlan run(Operation *function);

private:
  void findUpdates(Operation *op);
  void summarize(Operation *op);

  void demand(OpOperand &use, Operation *root, std::optional<Indices> indices,
              unsigned branch);
  void demandOperands(linalg::LinalgOp op, Operation *root,
                      const Demand &iteration, bool readsOutput);
  void fuseInto(Operation *op, Operation *root, ArrayRef<Demand> demands);
  void addRoot(linalg::LinalgOp op);

  double countEvaluations(const Producer &producer);
  StringRef findObstacle(Operation *op, const Producer &producer,
                         Operation *root);
  void decide(Operation *op, Producer &producer);

  Value getBase(Value tensor) const { return bases.lookup_or(tensor, tensor); }

  const OptimizePassOptions &options;
  FusionPlan plan;
  DenseMap<Operation *, unsigned> positions;
  /// For a view, the tensor whose buffer it has.
  DenseMap<Value, Value> bases;
  DenseMap<Value, SmallVector<unsigned>> updates;
  SmallVector<unsigned> hiddenUpdates;
  DenseMap<Operation *, Producer> producers;
  DenseMap<Operation *, Root> roots;
  /// The uses that need no more of a result than the demands say.
  DenseSet<OpOperand *> explained;
  unsigned numBranches = 0;
};
} // namespace

static double guessElements(Value tensor) {
  return guessProduct(cast<ShapedType>(tensor.getType()).getShape());
}

/// The tensors whose elements `op` reads, each once.
static SetVector<Value> getTensorsRead(Operation *op) {
  SetVector<Value> tensors;
  auto structured = dyn_cast<linalg::LinalgOp>(op);
  op->walk([&](Operation *reader) {
    for (OpOperand &use : reader->getOpOperands())
      if (isa<RankedTensorType>(use.get().getType()) &&
          (reader != structured ||
           structured.payloadUsesValueFromOperand(&use)))
        tensors.insert(use.get());
  });
  return tensors;
}

void FusionPlanner::findUpdates(Operation *op) {
  if (isTensorView(op)) {
    Value base = getBase(op->getOperand(0));
    bases[op->getResult(0)] = base;
    return;
  }
  if (isa<tensor::DimOp, tensor::ExtractOp, tensor::PadOp>(op))
    return;
  auto writer = dyn_cast<DestinationStyleOpInterface>(op);
  auto structured = dyn_cast<linalg::LinalgOp>(op);
  for (OpOperand &use : op->getOpOperands()) {
    // What is overwritten can be exchanged for a new buffer.
    if (!isa<TensorType>(use.get().getType()) ||
        (writer && writer.isDpsInput(&use)) ||
        (structured && isOverwritten(structured, use)))
      continue;
    SmallVector<unsigned> &list = updates[getBase(use.get())];
    list.push_back(positions.at(op));
    // The bufferizer computes what is inserted right in the destination.
    if (isa<tensor::InsertSliceOp, tensor::ParallelInsertSliceOp>(op) &&
        use.getOperandNumber() == 1)
      if (Operation *source = getBase(op->getOperand(0)).getDefiningOp())
        list.push_back(positions.lookup(source));
  }
}

void FusionPlanner::summarize(Operation *op) {
  Producer producer;
  if (auto structured = dyn_cast<linalg::LinalgOp>(op)) {
    auto terms = static_cast<int64_t>(
        getIterations(structured,
                      Indices(structured.getRank(&op->getOpOperands().back())))
            .size());
    structured.getBlock()->walk([&](Operation *inner) {
      producer.numOps += terms;
      producer.cost += static_cast<double>(terms) *
                       getCost(inner, /*lanes=*/8, options.fastMath);
    });
  } else if (auto pad = dyn_cast<tensor::PadOp>(op)) {
    producer.cost = 2 * static_cast<double>(pad.getPaddedDims().count());
  }

  producer.chainCost = producer.cost;
  unsigned position = positions.at(op);
  for (Value tensor : getTensorsRead(op)) {
    for (ArrayRef<unsigned> later :
         {ArrayRef(updates[getBase(tensor)]), ArrayRef(hiddenUpdates)})
      if (const auto *next = llvm::upper_bound(later, position);
          next != later.end())
        producer.deadline = std::min(producer.deadline, *next);
    auto source = producers.find(tensor.getDefiningOp());
    if (source == producers.end() ||
        !llvm::all_of(tensor.getUsers(),
                      [&](Operation *user) { return op->isAncestor(user); }) ||
        guessElements(tensor) < guessElements(op->getResult(0))) {
      producer.chainCost += guessElements(tensor) > 1;
      continue;
    }
    producer.chainCost += source->second.chainCost;
    if (source->second.deadline > position)
      producer.deadline = std::min(producer.deadline, source->second.deadline);
  }
  producers[op] = producer;
}

/// Whether `reader` is in the block of `op`, or under its loops and branches.
static bool isWithinReach(Operation *op, Operation *reader) {
  while (reader->getBlock() != op->getBlock()) {
    reader = reader->getParentOp();
    if (!isa_and_present<scf::ForOp, scf::IfOp, scf::IndexSwitchOp,
                         scf::WhileOp>(reader))
      return false;
  }
  return true;
}

void FusionPlanner::demand(OpOperand &use, Operation *root,
                           std::optional<Indices> indices, unsigned branch) {
  auto found = producers.find(use.get().getDefiningOp());
  if (found == producers.end())
    return;
  explained.insert(&use);
  if (!indices || !isWithinReach(found->first, root)) {
    found->second.isNeededWhole = true;
    return;
  }
  Demand element{*indices, branch};
  SmallVector<Demand, 1> &demands = found->second.demands[root];
  if (!llvm::is_contained(demands, element))
    demands.push_back(element);
}

void FusionPlanner::demandOperands(linalg::LinalgOp op, Operation *root,
                                   const Demand &iteration, bool readsOutput) {
  for (OpOperand &use : op->getOpOperands()) {
    bool isRead = op.payloadUsesValueFromOperand(&use);
    // Only a `linalg` op has a destination to stand in for its result.
    if (op.isDpsInit(&use) && !use.get().getDefiningOp<linalg::LinalgOp>() &&
        producers.contains(use.get().getDefiningOp()))
      producers[use.get().getDefiningOp()].isNeededWhole = true;
    if (isOverwritten(op, use))
      explained.insert(&use);
    else if (isRead && (op.isDpsInput(&use) || readsOutput))
      demand(
          use, root,
          kernels::applyMap(op.getMatchingIndexingMap(&use), iteration.indices),
          iteration.branch);
  }
  op.getBlock()->walk([&](tensor::ExtractOp extract) {
    demand(extract.getTensorMutable(), root,
           getExtractedIndices(extract, op, iteration.indices),
           extract->getParentOp() == op ? iteration.branch : ++numBranches);
  });
}

void FusionPlanner::fuseInto(Operation *op, Operation *root,
                             ArrayRef<Demand> demands) {
  plan.fused.insert({op, root});
  for (const Demand &element : demands) {
    roots[root].numOps += producers[op].numOps;
    auto structured = dyn_cast<linalg::LinalgOp>(op);
    if (!structured) {
      demand(op->getOpOperand(0), root,
             getSourceIndices(op, element.indices, roots[root].extents),
             isa<tensor::PadOp>(op) ? ++numBranches : element.branch);
      continue;
    }
    for (const Indices &loops : getIterations(structured, element.indices))
      demandOperands(structured, root, {loops, element.branch},
                     /*readsOutput=*/true);
  }
}

void FusionPlanner::addRoot(linalg::LinalgOp op) {
  plan.roots.push_back(op);
  Root &root = roots[op];
  root.extents = op.getStaticLoopRanges();
  op.getBlock()->walk([&](Operation *) { ++root.numOps; });
  for (auto [loop, kind] : llvm::enumerate(op.getIteratorTypesArray()))
    if (kind == utils::IteratorType::reduction)
      root.reductions |= only(static_cast<int64_t>(loop));
  demandOperands(op, op, {kernels::getLoopIndices(op.getNumLoops())},
                 /*readsOutput=*/false);
  // A fused reader may have explained the use that this root accumulates into.
  for (OpOperand &init : op.getDpsInitsMutable())
    if (!isOverwritten(op, init))
      explained.erase(&init);
}

double FusionPlanner::countEvaluations(const Producer &producer) {
  double total = 0;
  for (const auto &[op, demands] : producer.demands) {
    const Root &root = roots[op];
    for (const Demand &element : demands) {
      LoopSet used = 0;
      for (const Linear &index : element.indices)
        used |= index.getLoops();
      // The copies of an unrolled loop share a value, and so do the iterations
      // of the reductions, which are innermost.
      double count = 1;
      for (auto [loop, extent] : llvm::enumerate(root.extents)) {
        LoopSet self = only(static_cast<int64_t>(loop));
        bool isShared = self & root.reductions
                            ? !(used & root.reductions)
                            : guessSize(extent) <= maxShortLoop;
        if ((used & self) || !isShared)
          count *= static_cast<double>(guessSize(extent));
      }
      total += count;
    }
  }
  return total;
}

/// The cost of storing an element and loading it, by the cache that it fits.
static double getTrafficCost(Value tensor) {
  Type element = getElementTypeOrSelf(tensor);
  double bytes =
      guessElements(tensor) *
      (element.isIntOrFloat() ? element.getIntOrFloatBitWidth() / 8.0 : 8);
  if (bytes <= 16 << 10)
    return 4;
  return bytes <= 256 << 10 ? 8 : 16;
}

static bool isBroadcast(Operation *op, const Producer &producer) {
  return producer.cost == 0 &&
         llvm::all_of(getTensorsRead(op), [&](Value tensor) {
           return guessElements(tensor) < guessElements(op->getResult(0));
         });
}

StringRef FusionPlanner::findObstacle(Operation *op, const Producer &producer,
                                      Operation *root) {
  // A view moves no read: its source is read where the view was.
  if (!isTensorView(op) && producer.deadline <= positions.at(root))
    return "an operand is updated in place before the result is read";
  auto count = static_cast<int64_t>(producer.demands.find(root)->second.size());
  if (roots[root].numOps + count * producer.numOps > maxBodyOps)
    return "its reader would become too large";
  // A reduction chooses its vector loop to suit a transposed operand.
  if (root->getBlock() != op->getBlock() && !isTensorView(op) &&
      !isBroadcast(op, producer) &&
      (producer.cost != 0 || !roots[root].reductions))
    return "it is read inside a loop or a branch";
  return {};
}

void FusionPlanner::decide(Operation *op, Producer &producer) {
  Value result = op->getResult(0);
  StringRef obstacle;
  if (producer.isNeededWhole ||
      !llvm::all_of(result.getUses(),
                    [&](OpOperand &use) { return explained.contains(&use); }))
    obstacle = "the whole result is needed";

  SmallVector<Operation *> readers;
  for (Operation *root : llvm::make_first_range(producer.demands)) {
    StringRef found = findObstacle(op, producer, root);
    if (found.empty())
      readers.push_back(root);
    else if (obstacle.empty())
      obstacle = found;
  }
  // Reading a stored element costs one load too.
  double repeats = countEvaluations(producer) / guessElements(result) - 1;
  if (obstacle.empty() && producer.cost != 0 &&
      repeats * (producer.chainCost - 1) > getTrafficCost(result))
    obstacle = "computing it again for each read costs more than storing it";

  if (obstacle.empty() || isTensorView(op) || isBroadcast(op, producer))
    for (Operation *root : readers)
      fuseInto(op, root, producer.demands[root]);

  if (options.remarks && !isTensorView(op) && !producer.demands.empty())
    emitRemark(op->getLoc())
        << (obstacle.empty() ? "fused into its readers" : "not fused: ")
        << obstacle;
  if (obstacle.empty())
    plan.absorbed.insert(op);
  else if (auto structured = dyn_cast<linalg::LinalgOp>(op))
    addRoot(structured);
  else
    explained.erase(&op->getOpOperand(0));
}

FusionPlan FusionPlanner::run(Operation *function) {
  SmallVector<Operation *> ops;
  DenseSet<Operation *> hidden = findHiddenUpdates(function);
  function->walk<WalkOrder::PreOrder>([&](Operation *op) {
    positions.try_emplace(op, positions.size());
    findUpdates(op);
    if (hidden.contains(op))
      hiddenUpdates.push_back(positions.at(op));
    if (!op->getParentOfType<linalg::LinalgOp>())
      ops.push_back(op);
  });
  for (SmallVector<unsigned> &list : llvm::make_second_range(updates))
    llvm::sort(list);
  for (Operation *op : ops)
    if (isComputableByElement(op))
      summarize(op);

  for (Operation *op : llvm::reverse(ops)) {
    auto structured = dyn_cast<linalg::LinalgOp>(op);
    if (auto found = producers.find(op); found != producers.end())
      decide(op, found->second);
    else if (structured && hasMovableBody(structured))
      addRoot(structured);
  }
  return std::move(plan);
}

FusionPlan optimize::planFusion(Operation *function,
                                const OptimizePassOptions &options) {
  return FusionPlanner(options).run(function);
}
