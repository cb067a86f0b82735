#include "Call.h"

#include "braid/runtime/Runtime.h"

#include <cstdlib>

using namespace mlir::braid;
using namespace mlir::braid::runtime;

std::string runtime::formatShape(const View &view) {
  std::string text = "[";
  for (int dim = 0; dim < view.rank; ++dim)
    text += (dim ? ", " : "") + std::to_string(view.dims[dim].size);
  return text + "]";
}

void Call::fail(const std::string &message) const {
  std::string position;
  if (*file)
    position = file + (":" + std::to_string(line)) + ": ";
  braidExitOnError((position + "error: " + op + ": " + message).c_str());
  __builtin_unreachable();
}

void Call::checkScalarOrShape(const char *name, const View &operand,
                              const View &needed, const char *modelName,
                              const View &model) const {
  if (operand.rank != 0 && !operand.hasShapeOf(needed))
    fail(name + (" has shape " + formatShape(operand)) + ", but " + modelName +
         " of shape " + formatShape(model) + " needs " + formatShape(needed));
}

/// Returns -1 if the number overflows.
static int64_t countBytes(const View &view) {
  int64_t bytes = view.elementBytes;
  bool overflows = false;
  for (int dim = 0; dim < view.rank; ++dim) {
    if (view.dims[dim].size == 0)
      return 0;
    overflows |= __builtin_mul_overflow(bytes, view.dims[dim].size, &bytes);
  }
  return overflows ? -1 : bytes;
}

void Call::checkResult(const View &result, const View &needed) const {
  if (!result.hasShapeOf(needed))
    fail("the result has shape " + formatShape(result) +
         ", but the operands give " + formatShape(needed));
  // Compiled code checks neither the size that it asks for nor what it gets.
  int64_t bytes = countBytes(result);
  if (bytes < 0 || (bytes > 0 && !result.data))
    fail("no memory for a result of shape " + formatShape(result));
}

void *Call::allocate(const View &model) const {
  int64_t bytes = countBytes(model);
  void *memory = bytes < 0 ? nullptr : std::malloc(std::max<int64_t>(bytes, 1));
  if (!memory)
    fail("no memory for an array of shape " + formatShape(model));
  return memory;
}
