#ifndef BRAID_TRANSFORMS_BUFFERIZE_ANALYSIS_FUNCTIONS_H
#define BRAID_TRANSFORMS_BUFFERIZE_ANALYSIS_FUNCTIONS_H

#include "braid/transforms/support/FunctionGraph.h"

namespace mlir::braid::bufferize {

struct Function {
  FunctionOpInterface op;

  /// Every call is known and none is recursive, so the function may update its
  /// arguments and work in buffers that its callers lend it. Any other function
  /// borrows its arguments and gives away its results.
  bool isInternal = false;
  /// It is private, and only direct calls from beside it name it.
  bool knowsCallers = false;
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
  /// For each result of an internal function, the argument that it lies in.
  SmallVector<std::optional<Alias>> aliasedArgument = {};
};

/// The functions of a module, callees before their callers.
class Functions {
public:
  /// Takes each function's convention from its attributes.
  explicit Functions(const FunctionGraph &graph);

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
    return lookup(resolveDirectCall(op, *symbols));
  }

  /// The callee of `op` if it is internal, or else null.
  Function *getInternalCallee(Operation *op) {
    Function *callee = getCallee(op);
    return callee && callee->isInternal ? callee : nullptr;
  }

private:
  std::vector<Function> functions;
  DenseMap<Operation *, unsigned> indices;
  std::unique_ptr<SymbolTableCollection> symbols =
      std::make_unique<SymbolTableCollection>();
};

/// The position of `operand` among the arguments of its call. Past their end if
/// it is none of them.
unsigned getArgumentNumber(OpOperand &operand);

} // namespace mlir::braid::bufferize

#endif // BRAID_TRANSFORMS_BUFFERIZE_ANALYSIS_FUNCTIONS_H
