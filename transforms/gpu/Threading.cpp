#include "Threading.h"

#include "Tokens.h"
#include "braid/dialect/TaskEditing.h"
#include "braid/transforms/support/Editing.h"
#include "braid/transforms/support/Walk.h"
#include "mlir/Analysis/CFGLoopInfo.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/SaveAndRestore.h"

namespace mlir::braid::gpu_detail {
namespace {

constexpr llvm::StringLiteral kConflict =
    "this op may touch memory that pending gpu work uses";
constexpr llvm::StringLiteral kNotCarried =
    "pending gpu work is not carried past this point";

bool hasKernels(Operation *function) {
  auto module = function->getParentOfType<ModuleOp>();
  return (module &&
          module->hasAttr(gpu::GPUDialect::getContainerModuleAttrName())) ||
         walkAhead(function, [](gpu::LaunchOp) {
           return WalkResult::interrupt();
         }).wasInterrupted();
}

/// A branch from one block to another, and the work pending on it.
struct Edge {
  Operation *branch;
  unsigned successor;
  Chains pending;
};

/// The blocks of one region while they are threaded in order.
struct BlockGraph {
  explicit BlockGraph(Region &region) : loops(dominance.getDomTree(&region)) {}

  DominanceInfo dominance;
  CFGLoopInfo loops;
  DenseMap<CFGLoop *, Summary> loopSummaries;
  /// The edges seen so far into each block that has not been entered.
  DenseMap<Block *, SmallVector<Edge, 2>> waiting;
  /// The chains that each entered block takes as arguments.
  DenseMap<Block *, Chains> carried;
};

/// Each `visit` takes the work that is pending before its op, and leaves what
/// is pending after it. A token is used up at most once on any path.
class Threader {
public:
  Threader(FunctionOpInterface function, const Plan &plan,
           const GpuAsyncPassOptions &options)
      : rewriter(function.getContext()), plan(plan),
        forStock(options.lowering == GpuLowering::Stock),
        mayUseNvvm(hasKernels(function)), remarks(options.remarks) {}

  /// Threads a region that no pending work enters or leaves.
  void visitClosed(Region &region);

  std::optional<StockFault> stockFault;

private:
  void noteStockFault(Operation *op, StringRef what);
  void wait(Operation *op, const Chain &chain, StringRef reason);
  Value join(Operation *op, ArrayRef<Value> tokens);
  void joinEach(Operation *op, Chains &pending);
  SmallVector<Value> conform(Operation *op, Chains pending,
                             const Chains &carried);
  Chains bind(Operation *carrier, Chains carried, ValueRange tokens);
  Chains bindArguments(Operation *carrier, const Chains &carried, Block &block);
  void yield(Block &block, Chains pending, const Chains &carried);
  void carryOut(Operation *op, ValueRange inits, const Chains &carried,
                Chains &pending);

  void visitOps(Block &block, Chains &pending);
  void visitDevice(Operation *op, Chains &pending);
  void visitAwait(Operation *op, Chains &pending);
  void visitTask(TaskOpInterface task, Chains &pending);
  Chain fork(Operation *task, const Footprint &footprint, Chains &pending);
  void visitRegionOp(Operation *op, Role role, Chains &pending);
  void visitLoop(Operation *op, const Summary &summary, Chains &pending);
  void visitBranch(Operation *op, const Summary &summary, Chains &pending);
  void visitBlocks(Region &region);
  Chains enterBlock(Block *block, BlockGraph &graph);
  void leaveBlock(Block *block, Chains pending, BlockGraph &graph);
  void passAlong(Edge edge, const Chains &carried);

  /// A task result that holds a token, and the work that the token stands for.
  struct Handover {
    Value result;
    Footprint footprint;
  };

  IRRewriter rewriter;
  const Plan &plan;
  bool forStock;
  bool mayUseNvvm;
  bool remarks;
  /// Whether a loop around the current op carries tokens.
  bool inLoop = false;
  DenseMap<Operation *, SmallVector<Handover, 1>> handovers;
};

void Threader::noteStockFault(Operation *op, StringRef what) {
  if (!stockFault)
    stockFault = {op->getLoc(), what};
}

/// Blocks the host before `op` until `chain` is done.
void Threader::wait(Operation *op, const Chain &chain, StringRef reason) {
  if (chain.tokens.empty())
    return;
  rewriter.setInsertionPoint(op);
  createHostWait(rewriter, op->getLoc(), chain.tokens);
  if (remarks)
    emitRemark(op->getLoc()) << "the host waits: " << reason;
}

/// Returns one token before `op` that follows `tokens` and can take more work.
Value Threader::join(Operation *op, ArrayRef<Value> tokens) {
  if (forStock && tokens.size() > 1) {
    wait(op, {{}, SmallVector<Value, 1>(tokens.drop_back())},
         "stock lowering leaks a stream that joins another");
    return tokens.back();
  }
  if (tokens.size() == 1 && !isEvent(tokens.front()))
    return tokens.front();
  if (!llvm::all_of(tokens, isEvent))
    noteStockFault(op, "leak a stream that joins another here");
  rewriter.setInsertionPoint(op);
  return createJoin(rewriter, op->getLoc(), tokens);
}

/// Keeps the copies of `pending` small where control flow divides.
void Threader::joinEach(Operation *op, Chains &pending) {
  for (Chain &chain : pending)
    if (chain.tokens.size() > 1)
      chain.tokens = {join(op, chain.tokens)};
}

/// Returns a token for each of `carried`, and waits for work that fits none.
SmallVector<Value> Threader::conform(Operation *op, Chains pending,
                                     const Chains &carried) {
  SmallVector<Chain, 0> sorted(carried.size() + 1);
  for (Chain &chain : pending) {
    unsigned index = carried.find(chain.footprint).value_or(carried.size());
    sorted[index].absorb(std::move(chain));
  }
  wait(op, sorted.pop_back_val(), kNotCarried);
  return llvm::map_to_vector(
      sorted, [&](const Chain &chain) { return join(op, chain.tokens); });
}

Chains Threader::bind(Operation *carrier, Chains carried, ValueRange tokens) {
  for (auto [chain, token] : llvm::zip_equal(carried, tokens))
    chain.tokens = {token};
  if (!carried.empty())
    noteStockFault(carrier,
                   "take a stream that is carried through here for an event");
  return carried;
}

Chains Threader::bindArguments(Operation *carrier, const Chains &carried,
                               Block &block) {
  for (unsigned i = 0; i < carried.size(); ++i)
    block.addArgument(rewriter.getType<gpu::AsyncTokenType>(),
                      carrier->getLoc());
  return bind(carrier, carried, block.getArguments().take_back(carried.size()));
}

void Threader::yield(Block &block, Chains pending, const Chains &carried) {
  Operation *terminator = block.getTerminator();
  SmallVector<Value> tokens = conform(terminator, std::move(pending), carried);
  terminator->insertOperands(terminator->getNumOperands(), tokens);
}

/// Makes results of the tokens that the regions of `op` now yield.
void Threader::carryOut(Operation *op, ValueRange inits, const Chains &carried,
                        Chains &pending) {
  if (carried.empty())
    return;
  op = addTokenResults(op, inits, carried.size());
  for (Chain &chain :
       bind(op, carried, op->getResults().take_back(carried.size())))
    pending.add(std::move(chain));
}

void Threader::visitClosed(Region &region) {
  if (!forStock && llvm::hasNItemsOrMore(region, 2))
    return visitBlocks(region);
  for (Block &block : region) {
    Chains pending;
    visitOps(block, pending);
    if (pending.empty())
      continue;
    if (block.mightHaveTerminator()) {
      wait(&block.back(), pending.takeAll(), kNotCarried);
    } else {
      rewriter.setInsertionPointToEnd(&block);
      createHostWait(rewriter, block.back().getLoc(), pending.takeAll().tokens);
    }
  }
}

void Threader::visitOps(Block &block, Chains &pending) {
  for (Operation &op : llvm::make_early_inc_range(block)) {
    prefetchAfter(&op);
    Role role = getRole(&op);
    if (role == Role::Device)
      visitDevice(&op, pending);
    else if (role == Role::Await)
      visitAwait(&op, pending);
    else if (role == Role::Task)
      visitTask(cast<TaskOpInterface>(op), pending);
    else if (op.getNumRegions() != 0 && !isa<SymbolOpInterface>(op))
      visitRegionOp(&op, role, pending);
    else if (!pending.empty())
      wait(&op, pending.take(plan.footprints.lookup(&op)), kConflict);
  }
}

void Threader::visitDevice(Operation *op, Chains &pending) {
  auto async = cast<gpu::AsyncOpInterface>(op);
  OperandRange dependencies = async.getAsyncDependencies();
  Footprint footprint = plan.footprints.lookup(op);
  if (async.getAsyncToken()) {
    wait(op, pending.take(footprint), kConflict);
    // Stock lowering needs exactly one dependency, and a stream at that.
    if (dependencies.size() != 1 || isEvent(dependencies.front())) {
      rewriter.setInsertionPoint(op);
      makeAsync(op, createJoin(rewriter, op->getLoc(), dependencies));
    }
    return;
  }
  Chain chain = pending.takeOrMakeRoom(footprint);
  chain.footprint |= footprint;
  if (!dependencies.empty()) {
    // The host no longer waits for these, whatever work they stand for.
    rewriter.setInsertionPoint(op);
    chain.tokens.push_back(createJoin(rewriter, op->getLoc(), dependencies));
    chain.footprint = Footprint::everything();
  }
  op = makeAsync(op, join(op, chain.tokens));
  chain.tokens = {op->getResults().back()};
  pending.add(std::move(chain));
}

void Threader::visitAwait(Operation *op, Chains &pending) {
  for (const Handover &handover : handovers.lookup(op)) {
    rewriter.setInsertionPointAfter(op);
    auto producer = handover.result.getDefiningOp<TaskOpInterface>();
    Operation *await =
        producer.createAwait(rewriter, op->getLoc(), handover.result);
    pending.add({handover.footprint, {await->getResult(0)}});
  }
}

/// Returns a chain for `task` that follows the pending work which it needs.
/// That work stays pending here too.
Chain Threader::fork(Operation *task, const Footprint &footprint,
                     Chains &pending) {
  Chain forked;
  if (forStock || task->hasTrait<OpTrait::IsIsolatedFromAbove>()) {
    wait(task, pending.take(footprint), kConflict);
    return forked;
  }
  for (Chain &chain : pending) {
    if (!chain.footprint.conflictsWith(footprint))
      continue;
    chain.tokens = {join(task, chain.tokens)};
    if (chain.tokens.front().getParentBlock() != task->getBlock())
      noteStockFault(task, "leak an event if this task is not started");
    forked.absorb(chain);
  }
  if (!forked.tokens.empty()) {
    rewriter.setInsertionPoint(task);
    forked.tokens = {createJoin(rewriter, task->getLoc(), forked.tokens)};
  }
  return forked;
}

void Threader::visitTask(TaskOpInterface task, Chains &pending) {
  Deferral deferral = forStock ? Deferral() : plan.deferrals.lookup(task);
  Chains inner;
  if (Chain forked = fork(task, plan.ops.at(task).footprint, pending);
      !forked.tokens.empty())
    inner.add(std::move(forked));

  if (auto received = handovers.lookup(task); !received.empty()) {
    auto results = llvm::map_to_vector(
        received, [](const Handover &handover) { return handover.result; });
    Block::BlockArgListType tokens = *addTaskOperands(rewriter, task, results);
    for (auto [handover, token] : llvm::zip_equal(received, tokens))
      inner.add({handover.footprint, {token}});
  }

  Operation *terminator = task.getTaskBody().getTerminator();
  llvm::SaveAndRestore outsideLoop(inLoop, false);
  visitOps(task.getTaskBody(), inner);
  // The task's stack is gone when it ends, and the last wait may cover its use.
  if (deferral.lastWait && !plan.footprints.contains(terminator)) {
    inner.add({Footprint::everything(), deferral.lastWait->getOperands()});
    rewriter.eraseOp(deferral.lastWait);
  }

  Chain last = inner.takeAll();
  if (deferral.consumers.empty() || last.tokens.empty())
    return wait(terminator, last,
                forStock
                    ? kNotCarried
                    : "no consumer of this task can take over its gpu work");
  // With nvvm loaded, stock lowering skips its own pattern for the yield.
  if (mayUseNvvm)
    noteStockFault(task, "take the stream that this task yields for an event "
                         "if the nvvm dialect is loaded");
  task = *addTaskResults(rewriter, task, join(terminator, last.tokens));
  for (Operation *consumer : deferral.consumers)
    handovers[consumer].push_back(
        {task.getTaskResults().back(), last.footprint});
}

void Threader::visitRegionOp(Operation *op, Role role, Chains &pending) {
  const Summary &summary = plan.ops.at(op);
  if (!forStock && role == Role::Loop)
    return visitLoop(op, summary, pending);
  // In a loop it pays to wait only on the path that needs the data.
  if (!forStock && role == Role::Branch && (summary.needsThreading || inLoop))
    return visitBranch(op, summary, pending);
  wait(op, pending.take(summary.footprint), kConflict);
  if (summary.needsThreading)
    for (Region &region : op->getRegions())
      visitClosed(region);
}

void Threader::visitLoop(Operation *op, const Summary &summary,
                         Chains &pending) {
  Chains carried = summary.pending;
  for (Chain &chain : pending.split(carried.getFootprint()))
    carried.add(std::move(chain));
  wait(op, pending.take(summary.footprint), kConflict);
  if (!summary.needsThreading)
    return;

  SmallVector<Value> inits;
  for (Chain &chain : carried)
    inits.push_back(join(op, std::exchange(chain.tokens, {})));
  llvm::SaveAndRestore insideLoop(inLoop, inLoop || !carried.empty());
  for (Region &region : op->getRegions()) {
    Chains inner = bindArguments(op, carried, region.front());
    visitOps(region.front(), inner);
    yield(region.front(), std::move(inner), carried);
  }
  carryOut(op, inits, carried, pending);
}

void Threader::visitBranch(Operation *op, const Summary &summary,
                           Chains &pending) {
  Chains entering = pending.split(summary.footprint);
  if (entering.empty() && !summary.needsThreading)
    return;
  joinEach(op, entering);
  SmallVector<Chains, 2> leaving(op->getNumRegions(), entering);
  Chains carried;
  for (auto [region, inner] : llvm::zip(op->getRegions(), leaving)) {
    if (!region.empty())
      visitOps(region.front(), inner);
    carried.foresee(inner);
  }
  if (carried.empty())
    return;
  for (Region &region : op->getRegions()) {
    if (region.empty()) {
      rewriter.createBlock(&region);
      rewriter.clone(op->getRegion(0).front().back());
    }
  }
  for (auto [region, inner] : llvm::zip(op->getRegions(), leaving))
    yield(region.front(), std::move(inner), carried);
  carryOut(op, {}, carried, pending);
}

void Threader::visitBlocks(Region &region) {
  BlockGraph graph(region);
  llvm::SetVector<Block *> order;
  for (Block *block : llvm::ReversePostOrderTraversal(&region.front()))
    order.insert(block);
  for (Block &block : region) {
    order.insert(&block);
    for (CFGLoop *loop = graph.loops.getLoopFor(&block); loop;
         loop = loop->getParentLoop())
      graph.loopSummaries[loop].include(plan.blocks.at(&block));
  }
  for (Block *block : order) {
    Chains pending = enterBlock(block, graph);
    llvm::SaveAndRestore insideLoop(inLoop,
                                    inLoop || graph.loops.getLoopFor(block));
    visitOps(*block, pending);
    leaveBlock(block, std::move(pending), graph);
  }
}

/// Decides which chains `block` takes as arguments.
Chains Threader::enterBlock(Block *block, BlockGraph &graph) {
  SmallVector<Edge, 2> edges = std::move(graph.waiting[block]);
  Chains &carried = graph.carried[block];
  if (edges.empty())
    return {};
  bool seenAll = llvm::hasNItems(block->getPredecessors(), edges.size());
  if (seenAll && llvm::all_of(llvm::drop_begin(edges), [&](const Edge &edge) {
        return edge.pending == edges.front().pending;
      }))
    return std::move(edges.front().pending);

  if (llvm::all_of(block->getUsers(), canPassTokens)) {
    Footprint repeated;
    if (graph.loops.isLoopHeader(block)) {
      const Summary &loop = graph.loopSummaries[graph.loops.getLoopFor(block)];
      carried = loop.pending;
      repeated = loop.footprint;
    }
    for (const Edge &edge : edges) {
      // Work that the loop would only wait for is waited for before it.
      Chains rest = edge.pending;
      carried.foresee(rest.split(carried.getFootprint()));
      rest.split(repeated);
      carried.foresee(rest);
    }
  }
  Operation *carrier = edges.front().branch;
  for (Edge &edge : edges)
    passAlong(std::move(edge), carried);
  return bindArguments(carrier, carried, *block);
}

void Threader::leaveBlock(Block *block, Chains pending, BlockGraph &graph) {
  Operation *branch = block->getTerminator();
  if (!canPassTokens(branch))
    wait(branch, pending.takeAll(), kNotCarried);
  joinEach(branch, pending);
  for (auto [index, successor] : llvm::enumerate(branch->getSuccessors())) {
    Edge edge = {branch, static_cast<unsigned>(index), pending};
    if (auto entered = graph.carried.find(successor);
        entered != graph.carried.end())
      passAlong(std::move(edge), entered->second);
    else
      graph.waiting[successor].push_back(std::move(edge));
  }
}

void Threader::passAlong(Edge edge, const Chains &carried) {
  if (edge.pending.empty() && carried.empty())
    return;
  // Waits and joins must happen on this edge alone.
  llvm::SmallDenseSet<unsigned> filled;
  bool needsOps = llvm::any_of(edge.pending, [&](const Chain &chain) {
    std::optional<unsigned> index = carried.find(chain.footprint);
    return !index || !filled.insert(*index).second ||
           isEvent(chain.tokens.front());
  });
  if (edge.branch->getNumSuccessors() > 1 &&
      (needsOps || filled.size() != carried.size())) {
    edge.branch =
        &splitEdge(edge.branch->getBlockOperands()[edge.successor])->back();
    edge.successor = 0;
  }
  SmallVector<Value> tokens =
      conform(edge.branch, std::move(edge.pending), carried);
  cast<BranchOpInterface>(edge.branch)
      .getSuccessorOperands(edge.successor)
      .append(tokens);
}

} // namespace

bool isEvent(Value token) {
  if (Operation *op = token.getDefiningOp())
    return isa<AwaitOpInterface>(op);
  return isa<TaskOpInterface>(token.getParentBlock()->getParentOp());
}

std::optional<StockFault> threadTokens(FunctionOpInterface function,
                                       const Plan &plan,
                                       const GpuAsyncPassOptions &options) {
  Threader threader(function, plan, options);
  threader.visitClosed(function.getFunctionBody());
  return threader.stockFault;
}

} // namespace mlir::braid::gpu_detail
