#ifndef BRAID_TRANSFORMS_BUFFERIZE_FUNCTIONS_H
#define BRAID_TRANSFORMS_BUFFERIZE_FUNCTIONS_H

#include "mlir/Interfaces/FunctionInterfaces.h"

namespace mlir::braid::bufferize {

struct Function {
  FunctionOpInterface op;

  /// Every call is known and none is recursive, so the function may update its
  /// arguments and work in buffers that its callers lend it. Any other function
  /// borrows its arguments and gives away its results.
  bool isInternal = false;
  bool isCalledInLoop = false;
  /// It has tensors, or calls a function that may want buffers.
  bool hasWork = false;
  /// It inserts slices. Known once destinations have been chosen.
  bool hasInsertions = false;

  /// The arguments that the function may write.
  llvm::BitVector writesArgument = {};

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
  /// A visible function that a loop calls is split in two here: an internal one
  /// with the body, and a stub for outside callers.
  explicit Functions(Operation *module);

  auto begin() { return functions.begin(); }
  auto end() { return functions.end(); }

  /// Null if `op` is not a direct call of a function.
  Function *getCallee(Operation *op);

  /// The callee of `op` if it is internal, or else null.
  Function *getInternalCallee(Operation *op) {
    Function *callee = getCallee(op);
    return callee && callee->isInternal ? callee : nullptr;
  }

private:
  std::vector<Function> functions;
  DenseMap<Operation *, unsigned> indices;
  SymbolTableCollection symbols;
};

} // namespace mlir::braid::bufferize

#endif // BRAID_TRANSFORMS_BUFFERIZE_FUNCTIONS_H
