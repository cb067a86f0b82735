#ifndef BRAID_DIALECT_VERIFICATION_H
#define BRAID_DIALECT_VERIFICATION_H

#include "mlir/IR/Operation.h"

namespace mlir::braid {

/// One of two lists of types that must agree.
struct TypeList {
  /// What the message calls an element, such as "yielded value".
  StringRef noun;
  TypeRange types;
  /// Where the list is written, if not at the op that is verified.
  Operation *source = nullptr;
};

/// Reports the first difference between `found` and `needed` as an error.
inline LogicalResult verifyTypes(Operation *op, const TypeList &found,
                                 const TypeList &needed) {
  if (found.types == needed.types)
    return success();

  InFlightDiagnostic error = op->emitOpError();
  if (found.types.size() != needed.types.size()) {
    error << "needs one " << found.noun << " for each " << needed.noun << " ("
          << needed.types.size() << "), but found " << found.types.size();
  } else {
    size_t i = 0;
    while (found.types[i] == needed.types[i])
      ++i;
    error << found.noun << " #" << i << " has type " << found.types[i]
          << ", but " << needed.noun << " #" << i << " needs "
          << needed.types[i];
  }
  for (Operation *source : {found.source, needed.source})
    if (source)
      error.attachNote(source->getLoc()) << "see '" << source->getName() << "'";
  return error;
}

/// Returns the `OpTy` that ends the one block of `region`, or reports an error.
template <typename OpTy>
OpTy verifyTerminator(Region &region, StringRef regionName) {
  Block &block = region.front();
  if (!block.empty() && isa<OpTy>(block.back()))
    return cast<OpTy>(block.back());

  InFlightDiagnostic error = region.getParentOp()->emitOpError();
  error << "needs '" << OpTy::getOperationName() << "' to end its "
        << regionName << ", but found ";
  if (block.empty())
    error << "an empty block";
  else
    error << "'" << block.back().getName() << "'";
  return nullptr;
}

} // namespace mlir::braid

#endif // BRAID_DIALECT_VERIFICATION_H
