#ifndef BRAID_TOOLS_RUN_ENTRYPOINT_H
#define BRAID_TOOLS_RUN_ENTRYPOINT_H

#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/BuiltinOps.h"

#include <string>

namespace mlir::braid {

/// The function that the user asked to run, with its arguments.
class EntryPoint {
public:
  /// Checks the function against `literals`, and makes it public so that passes
  /// keep it and its calling convention.
  static FailureOr<EntryPoint> find(ModuleOp module, StringRef name,
                                    ArrayRef<std::string> literals);

  /// Once the module is on buffers and in upstream dialects, adds a function
  /// that makes the call and prints the results. Returns its name.
  FailureOr<StringRef> addStartFunction() const;

private:
  ModuleOp module;
  StringAttr name;
  /// As the user wrote them.
  SmallVector<Type> resultTypes;
  /// A scalar is held as a tensor of one element.
  SmallVector<DenseElementsAttr> arguments;
};

} // namespace mlir::braid

#endif // BRAID_TOOLS_RUN_ENTRYPOINT_H
