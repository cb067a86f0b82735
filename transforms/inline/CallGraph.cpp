#include "braid/transforms/inline/CallGraph.h"

#include "braid/transforms/inline/Likelihood.h"
#include "braid/transforms/support/Walk.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Interfaces/LoopLikeInterface.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"
#include "llvm/ADT/BitVector.h"

namespace mlir::braid::inlining {

/// Newer versions of MLIR have an attribute for some of what older ones pass
/// through to LLVM.
static bool hasFlag(Operation *function, StringRef name) {
  auto others = function->getAttrOfType<ArrayAttr>("passthrough");
  return function->hasAttr(name) ||
         (others && llvm::is_contained(
                        others, StringAttr::get(function->getContext(), name)));
}

static void describe(Function &function, CallableOpInterface op,
                     Operation *table) {
  Region *body = op.getCallableRegion();
  function.op = op;
  function.body = body && !body->empty() ? body : nullptr;
  function.table = table;
  function.isNoInline = op->hasAttr(kNoInline);
  function.isAlwaysInline = op->hasAttr(kAlwaysInline);
  function.isCold = hasFlag(op, "cold");
  function.prefersSize = hasFlag(op, "optsize") || hasFlag(op, "minsize");
  function.hasInlineHint =
      hasFlag(op, "inlinehint") || op->hasAttr("inline_hint");
}

CallGraph::CallGraph(Operation *root) : root(root), opCount(1) {
  SmallVector<std::pair<Operation *, Operation *>> others = {{root, root}};
  collect(root, root, others);

  auto keepAlive = [](Function &function) {
    function.isDiscardable = false;
    function.isAddressTaken = true;
  };
  for (auto [op, table] : others) {
    visitReferences(op, table, keepAlive);
    // The attributes of a table are meant for the table around it, but are
    // often used to name an entry point within.
    if (op != table && op->hasTrait<OpTrait::SymbolTable>())
      visitReferences(op, op, keepAlive);
  }
  for (Function &function : functions)
    refresh(function);
}

/// Adds the functions under `op`. Each other op goes in `others`, along with
/// its symbol table.
void CallGraph::collect(
    Operation *op, Operation *table,
    SmallVectorImpl<std::pair<Operation *, Operation *>> &others) {
  for (Region &region : op->getRegions()) {
    for (Operation &child : region.getOps()) {
      ++opCount;
      auto callable = dyn_cast<CallableOpInterface>(child);
      if (!callable) {
        others.emplace_back(&child, table);
        bool isTable = child.hasTrait<OpTrait::SymbolTable>();
        collect(&child, isTable ? &child : table, others);
        continue;
      }
      Function &function = functions.emplace_back();
      function.index = functions.size() - 1;
      describe(function, callable, table);
      functionOf[&child] = &function;
      if (auto symbol = dyn_cast<SymbolOpInterface>(child)) {
        function.name = symbol.getNameAttr();
        Linkage linkage = linkages.find(&child);
        function.isReplaceable = linkage.isReplaceable;
        function.isDiscardable = function.body && op == table &&
                                 child.use_empty() &&
                                 ((linkage.isDroppable && !root->getBlock()) ||
                                  (symbol.canDiscardOnUseEmpty() &&
                                   (symbol.isPrivate() || !root->getBlock())));
      }
    }
  }
}

//===----------------------------------------------------------------------===//
// Symbol references
//===----------------------------------------------------------------------===//

/// Visits the functions on the path of `reference`. Some dialects look names up
/// in enclosing tables, so a name that `table` lacks keeps those alive.
void CallGraph::resolve(SymbolRefAttr reference, Operation *table,
                        ReferenceFn visit) {
  StringAttr name = reference.getRootReference();
  Operation *symbol = symbolTables.lookupSymbolIn(table, name);
  while (!symbol && table != root) {
    table = table->getParentWithTrait<OpTrait::SymbolTable>();
    symbol = symbolTables.lookupSymbolIn(table, name);
  }
  ArrayRef<FlatSymbolRefAttr> rest = reference.getNestedReferences();
  for (; symbol; rest = rest.drop_front()) {
    if (Function *function = functionOf.lookup(symbol))
      return visit(*function);
    if (rest.empty() || !symbol->hasTrait<OpTrait::SymbolTable>())
      return;
    symbol = symbolTables.lookupSymbolIn(symbol, rest.front().getAttr());
  }
}

/// Returns whether `op` names any symbol, a function or not.
bool CallGraph::visitReferences(Operation *op, Operation *table,
                                ReferenceFn visit) {
  return referenceFinder.forEachIn(
      op, [&](SymbolRefAttr reference) { resolve(reference, table, visit); });
}

//===----------------------------------------------------------------------===//
// Summaries
//===----------------------------------------------------------------------===//

/// Calls `visit(op, nesting, isInNestedTable)` on each op, outer ones first.
template <typename Fn>
static void walkBody(BlockRange blocks, Nesting nesting, bool isInNestedTable,
                     Fn &&visit) {
  if (blocks.empty())
    return;
  BlockLikelihoods likelihoods(*blocks.begin());
  for (Block &block : blocks) {
    Nesting here = {nesting.regions,
                    nesting.loops + likelihoods.isInLoop(&block),
                    nesting.likelihood * likelihoods.lookup(&block)};
    for (Operation &op : block) {
      prefetchAfter(&op);
      visit(&op, here, isInNestedTable);
      for (Region &region : op.getRegions())
        walkBody(region,
                 {here.regions + 1, here.loops + isa<LoopLikeOpInterface>(op),
                  here.likelihood},
                 isInNestedTable || op.hasTrait<OpTrait::SymbolTable>(), visit);
    }
  }
}

/// A symbol table within a body is opaque: the simplifier may change it at any
/// time, so its names cannot be cached.
static CallOpInterface asVisibleCall(Operation *op, bool isInNestedTable) {
  return isInNestedTable ? nullptr : dyn_cast<CallOpInterface>(op);
}

Function *CallGraph::resolveCall(CallOpInterface call) {
  return functionOf.lookup(call.resolveCallableInTable(&symbolTables));
}

void CallGraph::summarize(Function &function) {
  BodySummary &summary = function.summary;
  auto visit = [&](Operation *op, Nesting nesting, bool isInNestedTable) {
    ++summary.ops;
    summary.depth = std::max(summary.depth, nesting.regions);
    Function *callee = nullptr;
    if (CallOpInterface call = asVisibleCall(op, isInNestedTable)) {
      callee = resolveCall(call);
      summary.calls.push_back({call, callee, nesting});
      summary.hasIndirectCalls |= isa<Value>(call.getCallableForCallee());
      if (callee)
        summary.references.push_back(callee);
    }
    summary.cost += getCost(op);
    summary.hasLabels |= isa<LLVM::BlockTagOp>(op);
    if (isa<LLVM::LandingpadOp>(op))
      summary.exceptionType = op->getResult(0).getType();
    summary.namesSymbols |=
        visitReferences(op, function.table, [&](Function &target) {
          if (&target == callee) {
            callee = nullptr; // Counted above.
            return;
          }
          target.isAddressTaken = true;
          summary.references.push_back(&target);
        });
  };
  for (Region &region : function.op->getRegions())
    walkBody(region, {}, function.op->hasTrait<OpTrait::SymbolTable>(), visit);
}

void CallGraph::findCalls(BlockRange blocks, Nesting nesting,
                          SmallVectorImpl<CallSite> &calls) {
  walkBody(blocks, nesting, /*isInNestedTable=*/false,
           [&](Operation *op, Nesting here, bool isInNestedTable) {
             if (CallOpInterface call = asVisibleCall(op, isInNestedTable))
               calls.push_back({call, resolveCall(call), here});
           });
}

Function *CallGraph::getCallee(const CallSite &site) {
  if (site.callee)
    return site.callee;
  CallOpInterface call = site.call;
  auto value = dyn_cast<Value>(call.getCallableForCallee());
  auto op = value ? value.getDefiningOp<CallableOpInterface>() : nullptr;
  if (!op || functionOf.contains(op))
    return nullptr;

  std::unique_ptr<Function> &local = localOf[op];
  if (!local) {
    local = std::make_unique<Function>();
    describe(*local, op, op->getParentWithTrait<OpTrait::SymbolTable>());
    local->isLocal = true;
    local->isDiscardable = isMemoryEffectFree(op);
    summarize(*local);
  }
  local->uses = op->hasOneUse() ? 1 : 2;
  return local.get();
}

//===----------------------------------------------------------------------===//
// Use counts
//===----------------------------------------------------------------------===//

void CallGraph::release(Function &function) {
  assert(function.uses && "released a use that was not counted");
  if (!--function.uses)
    maybeUnused.push_back(&function);
}

void CallGraph::releaseReferences(Function &function) {
  for (Function *target : function.summary.released)
    ++target->uses;
  for (Function *target : function.summary.references)
    release(*target);
  for (Function *target : function.attributeReferences)
    release(*target);
  opCount -= function.summary.ops;
  function.summary = {};
  function.attributeReferences.clear();
}

void CallGraph::refresh(Function &function) {
  localOf.clear();
  releaseReferences(function);

  BodySummary &summary = function.summary;
  summarize(function);
  opCount += summary.ops;
  for (Function *target : summary.references)
    ++target->uses;
  visitReferences(function.op, function.table, [&](Function &target) {
    function.attributeReferences.push_back(&target);
    ++target.uses;
  });

  if (llvm::any_of(summary.calls, [&](const CallSite &site) {
        return site.callee == &function;
      }))
    function.mayRecur = function.cutsCycle = true;
}

void CallGraph::noteInlining(Function &caller, const CallSite &site,
                             Function &callee, int64_t growth) {
  assert(callee.summary.released.empty() && "the callee needs a refresh");
  BodySummary &summary = caller.summary;
  // The caller may take over an attribute, such as the personality.
  for (Function *target : llvm::concat<Function *>(
           callee.summary.references, callee.attributeReferences)) {
    summary.references.push_back(target);
    ++target->uses;
  }
  if (!summary.exceptionType)
    summary.exceptionType = callee.summary.exceptionType;
  if (site.callee) {
    summary.released.push_back(site.callee);
    release(*site.callee);
  }
  summary.hasIndirectCalls |= callee.summary.hasIndirectCalls;
  summary.ops += growth;
  opCount += growth;
}

Function &CallGraph::addVariant(const Function &original, Operation *copy) {
  Function &function = functions.emplace_back();
  function.index = functions.size() - 1;
  function.name = symbolTables.getSymbolTable(original.table)
                      .insert(copy, std::next(original.op->getIterator()));
  function.isDiscardable = true;
  describe(function, cast<CallableOpInterface>(copy), original.table);
  functionOf[copy] = &function;
  ++opCount;
  refresh(function);
  return function;
}

void CallGraph::redirect(Function &caller, CallSite &site, Function &callee) {
  site.call.setCalleeFromCallable(FlatSymbolRefAttr::get(callee.name));
  caller.summary.references.push_back(&callee);
  ++callee.uses;
  caller.summary.released.push_back(site.callee);
  release(*std::exchange(site.callee, &callee));
}

void CallGraph::erase(Function &function, State state) {
  Operation *op = function.op;
  function.state = state;
  function.op = nullptr;
  function.body = nullptr;
  // A local's ops and references count as its parent's until `refresh`.
  if (function.isLocal) {
    localOf.erase(op);
    op->erase();
    return;
  }
  releaseReferences(function);
  --opCount;
  functionOf.erase(op);
  symbolTables.getSymbolTable(function.table).erase(op);
}

void CallGraph::eraseUnused() {
  while (!maybeUnused.empty()) {
    Function &function = *maybeUnused.pop_back_val();
    if (function.isDiscardable && !function.isErased() && !function.uses)
      erase(function, State::ErasedUnused);
  }
}

void CallGraph::eraseUnreachable() {
  llvm::BitVector isLive(functions.size());
  SmallVector<Function *> worklist;
  auto reach = [&](Function *function) {
    if (!isLive.test(function->index)) {
      isLive.set(function->index);
      worklist.push_back(function);
    }
  };
  for (Function &function : functions)
    if (!function.isDiscardable)
      reach(&function);
  while (!worklist.empty()) {
    Function *function = worklist.pop_back_val();
    for (Function *target : function->summary.references)
      reach(target);
    for (Function *target : function->attributeReferences)
      reach(target);
  }
  for (Function &function : functions)
    if (!isLive.test(function.index) && !function.isErased())
      erase(function, State::ErasedUnused);
  maybeUnused.clear();
}

} // namespace mlir::braid::inlining
