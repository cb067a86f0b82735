#include "braid/transforms/simplify/Materializations.h"

#include "braid/transforms/support/FunctionGraph.h"
#include "braid/transforms/support/SymbolReferences.h"
#include "braid/transforms/support/WritableArguments.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Interfaces/CallInterfaces.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

using namespace mlir;

DenseSet<Operation *>
braid::simplify::findMaterializingFunctions(Operation *root) {
  if (!root->getContext()
           ->getLoadedDialect<bufferization::BufferizationDialect>())
    return {};

  SetVector<Operation *> found;
  // The callers of a function that is simplified alone are out of sight.
  auto alone = dyn_cast<FunctionOpInterface>(root);
  bool hasWritableMemory = alone && llvm::any_of(alone.getArgumentTypes(),
                                                 llvm::IsaPred<TensorType>);
  root->walk([&](Operation *op) {
    if (isa<bufferization::MaterializeInDestinationOp>(op)) {
      if (op->getNumResults())
        found.insert(op->getParentOfType<FunctionOpInterface>());
    } else if (auto toTensor = dyn_cast<bufferization::ToTensorOp>(op)) {
      hasWritableMemory |= toTensor.getWritable();
    } else if (auto function = dyn_cast<FunctionOpInterface>(op)) {
      hasWritableMemory |= findWritableArguments(function).any();
    }
  });
  if (found.empty() || !hasWritableMemory)
    return {};

  // A function whose address is taken counts as called there.
  SymbolTableCollection symbols;
  SymbolReferenceFinder references;
  FunctionGraph graph(
      root, [&](Operation *op, FunctionGraph::AddCallee addCallee) {
        if (!isa<FunctionOpInterface>(op) &&
            isa<CallOpInterface, SymbolUserOpInterface>(op))
          references.forEachIn(op, [&](SymbolRefAttr name) {
            addCallee(symbols.lookupNearestSymbolFrom(op, name));
          });
      });

  // A caller may supply a destination, or be given the op by inlining. A callee
  // may return a destination.
  for (size_t i = 0; i < found.size(); ++i) {
    FunctionGraph::Node *node = graph.lookup(found[i]);
    if (!node)
      continue;
    for (const FunctionGraph::Call &call : node->callers)
      found.insert(call.caller->op);
    for (FunctionGraph::Node *callee : node->callees)
      if (llvm::any_of(callee->op.getResultTypes(), llvm::IsaPred<TensorType>))
        found.insert(callee->op);
  }
  return {found.begin(), found.end()};
}
