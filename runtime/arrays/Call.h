#ifndef BRAID_RUNTIME_ARRAYS_CALL_H
#define BRAID_RUNTIME_ARRAYS_CALL_H

#include "View.h"

#include <string>

namespace mlir::braid::runtime {

/// The op that is running, on which errors are reported.
struct Call {
  /// Ends the program.
  [[noreturn]] void fail(const std::string &message) const;

  /// Checks that `operand` is a scalar or has the shape of `needed`, which
  /// follows from the operand `model`.
  void checkScalarOrShape(const char *name, const View &operand,
                          const View &needed, const char *modelName,
                          const View &model) const;

  /// Checks that `result` has the shape of `needed`, and memory.
  void checkResult(const View &result, const View &needed) const;

  /// Returns memory from `malloc` for the elements of `model`.
  void *allocate(const View &model) const;

  const char *op;
  const char *file;
  int32_t line;
};

/// As in "[3, 4]".
std::string formatShape(const View &view);

} // namespace mlir::braid::runtime

#endif // BRAID_RUNTIME_ARRAYS_CALL_H
