#ifndef BRAID_TOOLS_RUN_ENTRYPOINT_H
#define BRAID_TOOLS_RUN_ENTRYPOINT_H

#include "braid/tools/run/Npy.h"
#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/BuiltinOps.h"

#include <string>
#include <variant>
#include <vector>

namespace mlir::braid {

/// The function that the user asked to run, with its arguments.
class EntryPoint {
public:
  /// Checks the function against the values of `--arg` and `--result`.
  static FailureOr<EntryPoint> find(ModuleOp module, StringRef name,
                                    ArrayRef<std::string> arguments,
                                    ArrayRef<std::string> destinations);

  StringRef getName() const { return name; }

  /// Once the module is on buffers and in upstream dialects, adds a function
  /// that makes the call, and prints or keeps the results. Returns its name.
  /// That function has the addresses of this object's arrays.
  FailureOr<StringRef> addStartFunction();

  /// Writes the results that were kept.
  llvm::Error saveResults() const;

private:
  class StartBuilder;

  /// A literal scalar is held as a tensor of one element.
  using Argument = std::variant<DenseElementsAttr, NpyArray>;

  struct Result {
    /// As the user wrote it.
    Type type;
    /// Empty if it is printed.
    std::string path;
    std::string contents;
  };

  ModuleOp module;
  StringAttr name;
  std::vector<Argument> arguments;
  std::vector<Result> results;
};

} // namespace mlir::braid

#endif // BRAID_TOOLS_RUN_ENTRYPOINT_H
