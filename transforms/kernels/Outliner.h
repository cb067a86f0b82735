#ifndef BRAID_TRANSFORMS_KERNELS_OUTLINER_H
#define BRAID_TRANSFORMS_KERNELS_OUTLINER_H

#include "braid/transforms/runtime_calls/RuntimeCalls.h"
#include "mlir/Conversion/LLVMCommon/TypeConverter.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/BuiltinOps.h"

namespace mlir::braid::kernels {

/// Adds functions to a module, equal ones only once, and calls them.
class Outliner {
public:
  explicit Outliner(ModuleOp module);

  /// Makes a function of `body`, which has no terminator yet and uses no value
  /// from outside but its arguments.
  func::FuncOp addFunction(std::unique_ptr<Block> body, Location loc);

  /// Has threads call `function` on parts of the range from 0 to `count`. The
  /// bounds of a part are its first two arguments, and `operands` the others.
  /// The whole range takes about the product of `cycles` and `extents`.
  void callOnThreads(OpBuilder &builder, Location loc, func::FuncOp function,
                     Value count, double cycles, ValueRange extents,
                     ValueRange operands);

  LogicalResult getStatus() const { return runtime.getStatus(); }

  const LLVMTypeConverter converter;

private:
  func::FuncOp createLauncher(func::FuncOp function);

  SymbolTable symbols;
  RuntimeCalls runtime;
  DenseMap<llvm::hash_code, SmallVector<func::FuncOp, 1>> functions;
  DenseMap<Operation *, func::FuncOp> launchers;
};

} // namespace mlir::braid::kernels

#endif // BRAID_TRANSFORMS_KERNELS_OUTLINER_H
