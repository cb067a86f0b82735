#ifndef BRAID_PYTHON_UNIT_H
#define BRAID_PYTHON_UNIT_H

#include "mlir-c/IR.h"

#include <string>
#include <tuple>
#include <vector>

namespace mlir::braid::python {

/// The severity, the message, and the file, line and column if there are any.
using Diagnostic = std::tuple<std::string, std::string, std::string, int, int>;

inline MlirStringRef toRef(const std::string &text) {
  return mlirStringRefCreate(text.data(), text.size());
}

/// A `MlirStringCallback` for a `std::string`.
void appendTo(MlirStringRef text, void *string);

/// One module, in a context of its own. It needs no GIL.
class Unit {
public:
  /// The module is null if `source` does not parse.
  Unit(const std::string &source, const std::string &name);
  ~Unit();
  Unit(const Unit &) = delete;
  Unit &operator=(const Unit &) = delete;

  bool runPasses(const std::string &pipeline);
  void releaseModule();

  MlirContext context;
  MlirModule module;
  std::vector<Diagnostic> diagnostics;
};

} // namespace mlir::braid::python

#endif // BRAID_PYTHON_UNIT_H
