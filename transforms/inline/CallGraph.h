// The inliner's call graph. `FunctionGraph` is a snapshot; this one changes
// with each inlined call, at a cost in proportion to the callee. It also counts
// every use of a function so as to erase it at once, and knows callables that
// are values. The two share the search for symbols and for cycles.

#ifndef BRAID_TRANSFORMS_INLINE_CALLGRAPH_H
#define BRAID_TRANSFORMS_INLINE_CALLGRAPH_H

#include "braid/transforms/inline/Costs.h"
#include "braid/transforms/inline/Linkage.h"
#include "braid/transforms/support/SymbolReferences.h"
#include "mlir/IR/SymbolTable.h"
#include "mlir/Interfaces/CallInterfaces.h"

#include <deque>
#include <memory>

namespace mlir::braid::inlining {

struct Function;
using BlockRange = iterator_range<Region::iterator>;

/// The attributes, on a call or a function, that forbid and force inlining.
inline constexpr StringLiteral kNoInline = "no_inline";
inline constexpr StringLiteral kAlwaysInline = "always_inline";

/// How often a loop is taken to run.
inline constexpr float kTrips = 8;

/// How many regions, and how many loops, lie between an op and its function.
struct Nesting {
  unsigned regions = 0;
  unsigned loops = 0;
  /// How likely the op is to run, on one iteration of its loops.
  float likelihood = 1;

  bool isCold() const { return likelihood == 0; }
  /// How often the op is expected to run in one call of its function.
  float getFrequency() const { return likelihood * (loops ? kTrips : 1); }
};

struct CallSite {
  CallOpInterface call;
  /// Null unless the call resolves to a function of the graph.
  Function *callee = nullptr;
  Nesting nesting;
};

/// What one pass over a function's body finds.
struct BodySummary {
  /// In the order of the text.
  SmallVector<CallSite, 1> calls;
  /// The functions that the body names, by a call or otherwise, once each time.
  SmallVector<Function *, 2> references;
  /// Those of `references` whose calls have since been inlined.
  SmallVector<Function *, 0> released;
  int64_t ops = 0;
  /// The ops that do work; a call counts as several.
  uint64_t cost = 0;
  /// The deepest nesting of regions.
  unsigned depth = 0;
  bool hasIndirectCalls = false;
  bool namesSymbols = false;
  /// Whether the address of a block is taken.
  bool hasLabels = false;
  /// The type of its landing pads, on which they all have to agree.
  Type exceptionType;
  mutable ForecastCache forecasts;
};

enum class State : uint8_t { Kept, MovedIntoCaller, ErasedUnused };

/// A callable op. One that is nested in another is part of that one's body.
struct Function {
  bool isErased() const { return state != State::Kept; }
  bool hasOneUse() const { return isDiscardable && uses == 1; }

  CallableOpInterface op;
  /// Null for a declaration.
  Region *body = nullptr;
  /// The symbol's name, which outlives the op; null if it is not a symbol.
  StringAttr name;
  /// The nearest symbol table.
  Operation *table = nullptr;
  /// The position in `CallGraph::getFunctions`.
  unsigned index = 0;
  unsigned uses = 0;
  State state = State::Kept;

  /// Whether all its uses are visible, so that it may go when they do.
  bool isDiscardable = false;
  /// Whether it is a value within another function rather than a graph node.
  bool isLocal = false;
  bool isAddressTaken = false;
  bool isNoInline = false;
  bool isAlwaysInline = false;
  bool isReplaceable = false;
  /// Whether canonicalizing it could lose a write to a destination.
  bool materializes = false;
  /// From the attributes `cold`, `optsize` or `minsize`, and `inlinehint`.
  bool isCold = false, prefersSize = false, hasInlineHint = false;
  /// Whether it may be on a cycle of calls, indirect ones included.
  bool mayRecur = false;
  /// Every cycle of calls has such a function. It is never copied.
  bool cutsCycle = false;

  /// How often it is expected to run, if each entry point runs once.
  float frequency = 1;

  BodySummary summary;
  /// The functions that the attributes of `op` name.
  SmallVector<Function *, 0> attributeReferences;
  /// The size of the stack slots that inlining has added to it.
  uint64_t inlinedStackBytes = 0;
  /// The inlined functions that might reach themselves through a pointer, each
  /// with the iteration that first inlined it.
  SmallVector<std::pair<Function *, unsigned>, 0> history;
};

/// The functions under one op, with use counts that are kept up to date as
/// bodies change. It erases the functions that nothing uses.
class CallGraph {
public:
  explicit CallGraph(Operation *root);

  /// In the order of the text, erased ones included.
  std::deque<Function> &getFunctions() { return functions; }
  Operation *getRoot() const { return root; }
  /// The number of ops under the root, itself included.
  int64_t getOpCount() const { return opCount; }

  /// Returns the function called `name` in `table`, or null.
  Function *lookup(Operation *table, StringAttr name) {
    return functionOf.lookup(symbolTables.lookupSymbolIn(table, name));
  }

  /// Returns what `site` calls, or null. The result for a local callable lasts
  /// until the next `refresh`.
  Function *getCallee(const CallSite &site);

  /// Adds the calls in `blocks`, which lie at `nesting`, to `calls`.
  void findCalls(BlockRange blocks, Nesting nesting,
                 SmallVectorImpl<CallSite> &calls);

  /// Accounts for a copy of `callee`, which adds `growth` ops, taking the place
  /// of `site`. Comes before the rewrite.
  void noteInlining(Function &caller, const CallSite &site, Function &callee,
                    int64_t growth);

  /// Inserts `copy`, a private variant of `original`, under a name of its own.
  Function &addVariant(const Function &original, Operation *copy);

  /// Makes `site`, of `caller`, call `callee` instead.
  void redirect(Function &caller, CallSite &site, Function &callee);

  /// Reads `function` again after its body has changed.
  void refresh(Function &function);

  void erase(Function &function, State state);
  /// Erases the functions whose use count has fallen to zero.
  void eraseUnused();
  /// Erases the functions that only keep each other alive, too.
  void eraseUnreachable();

private:
  using ReferenceFn = function_ref<void(Function &)>;

  void collect(Operation *op, Operation *table,
               SmallVectorImpl<std::pair<Operation *, Operation *>> &others);
  Function *resolveCall(CallOpInterface call);
  void summarize(Function &function);
  bool visitReferences(Operation *op, Operation *table, ReferenceFn visit);
  void resolve(SymbolRefAttr reference, Operation *table, ReferenceFn visit);
  void release(Function &function);
  void releaseReferences(Function &function);

  Operation *root;
  SymbolTableCollection symbolTables;
  std::deque<Function> functions;
  DenseMap<Operation *, Function *> functionOf;
  DenseMap<Operation *, std::unique_ptr<Function>> localOf;
  SymbolReferenceFinder referenceFinder;
  LinkageFinder linkages;
  SmallVector<Function *> maybeUnused;
  int64_t opCount = 0;
};

} // namespace mlir::braid::inlining

#endif // BRAID_TRANSFORMS_INLINE_CALLGRAPH_H
