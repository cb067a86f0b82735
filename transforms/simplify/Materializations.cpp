#include "braid/transforms/simplify/Materializations.h"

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
  SmallVector<Operation *> users;
  bool hasWritableMemory = false;
  root->walk([&](Operation *op) {
    if (isa<bufferization::MaterializeInDestinationOp>(op)) {
      if (op->getNumResults())
        found.insert(op->getParentOfType<FunctionOpInterface>());
    } else if (auto toTensor = dyn_cast<bufferization::ToTensorOp>(op)) {
      hasWritableMemory |= toTensor.getWritable();
    } else if (auto function = dyn_cast<FunctionOpInterface>(op)) {
      hasWritableMemory |= findWritableArguments(function).any();
    } else if (isa<CallOpInterface, SymbolUserOpInterface>(op)) {
      users.push_back(op);
    }
  });
  if (found.empty() || !hasWritableMemory)
    return {};

  // A caller may supply a destination, or be given the op by inlining. A callee
  // may return a destination.
  SymbolTableCollection symbols;
  DenseMap<Operation *, SmallVector<Operation *>> suppliers;
  for (Operation *user : users) {
    Operation *caller = user->getParentOfType<FunctionOpInterface>();
    user->getAttrDictionary().walk([&](SymbolRefAttr name) {
      auto callee =
          symbols.lookupNearestSymbolFrom<FunctionOpInterface>(user, name);
      if (!callee)
        return;
      suppliers[callee].push_back(caller);
      if (llvm::any_of(callee.getResultTypes(), llvm::IsaPred<TensorType>))
        suppliers[caller].push_back(callee);
    });
  }
  for (size_t i = 0; i < found.size(); ++i)
    found.insert_range(suppliers.lookup(found[i]));
  return {found.begin(), found.end()};
}
