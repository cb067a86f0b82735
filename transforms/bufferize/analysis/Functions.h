#ifndef BRAID_TRANSFORMS_BUFFERIZE_ANALYSIS_FUNCTIONS_H
#define BRAID_TRANSFORMS_BUFFERIZE_ANALYSIS_FUNCTIONS_H

#include "braid/transforms/bufferize/Options.h"
#include "braid/transforms/support/FunctionGraph.h"
#include "braid/transforms/support/MemRefUses.h"

namespace mlir::braid::bufferize {

/// What the options leave on tensors, apart from single ops.
struct Selection {
  /// Something does.
  bool isPartial = false;
  /// The pass runs on one function, and may not look at the others.
  bool isAnchored = false;
  /// The tensors in the types of function values stay.
  bool keepsFunctionTypes = false;
  /// The functions whose signatures stay.
  DenseSet<Operation *> keptFunctions = {};
};

struct Function {
  FunctionOpInterface op;

  /// Every call is known and none is recursive, so the function may update its
  /// arguments and work in buffers that its callers lend it. Any other function
  /// borrows its arguments and gives away its results.
  bool isInternal = false;
  /// It is private, and only direct calls from beside it name it.
  bool knowsCallers = false;
  bool keepsSignature = false;
  /// It is not internal, yet a result that lies in an argument is not copied.
  bool mayReturnArguments = false;
  bool isCalledInLoop = false;
  /// False if the function is known to have no buffer of the bufferizer's.
  bool hasWork = false;

  /// The arguments that the function may write, and those of them whose old
  /// contents it never reads.
  llvm::BitVector writesArgument = {}, ignoresArgument = {};

  struct Alias {
    unsigned argument;
    /// The result is the argument, updated or not, rather than a view of it.
    bool isSame;
  };
  /// For each result, the argument that it lies in.
  SmallVector<std::optional<Alias>> aliasedArgument = {};
  bool mayAlias() const { return isInternal || mayReturnArguments; }
};

/// The functions of a module, callees before their callers.
class Functions {
public:
  /// Takes each function's convention from its attributes.
  Functions(const FunctionGraph &graph, const BufferizeOptions &options,
            Selection selection = {});

  const BufferizeOptions &getOptions() const { return *options; }
  /// The options for models, which ask the filter about ops that take part.
  bufferization::BufferizationOptions getModelOptions() const;

  /// Writes those attributes, for a stage that runs alone.
  void store();

  auto begin() { return functions.begin(); }
  auto end() { return functions.end(); }
  auto withWork() {
    return llvm::make_filter_range(functions, std::mem_fn(&Function::hasWork));
  }

  /// Null if `op` is no function of the module.
  Function *lookup(Operation *op);

  /// Null if `op` is not a direct call of a function.
  Function *getCallee(Operation *op) {
    return selection.isAnchored ? nullptr
                                : lookup(resolveDirectCall(op, *symbols));
  }

  /// The callee of `op` if it is internal, or else null.
  Function *getInternalCallee(Operation *op) {
    Function *callee = getCallee(op);
    return callee && callee->isInternal ? callee : nullptr;
  }

  Selection selection;

private:
  const BufferizeOptions *options;
  std::vector<Function> functions;
  DenseMap<Operation *, unsigned> indices;
  std::unique_ptr<SymbolTableCollection> symbols =
      std::make_unique<SymbolTableCollection>();
};

} // namespace mlir::braid::bufferize

#endif // BRAID_TRANSFORMS_BUFFERIZE_ANALYSIS_FUNCTIONS_H
