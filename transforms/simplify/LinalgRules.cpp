#include "braid/transforms/simplify/Rules.h"

using namespace mlir;
using namespace mlir::braid::simplify;

ArrayRef<Rule> braid::simplify::getLinalgRules() {
  static constexpr Rule rules[] = {
      {"linalg.broadcast", "EraseIdentityLinalgOp"},
      {"linalg.copy", "EraseSelfCopy"},
      {"linalg.copy", "FoldFillWithCopy"},
      {"linalg.generic", "EraseIdentityLinalgOp"},
      {"linalg.index", folder},
      {"linalg.pack", "FoldFillWithPack"},
      {"linalg.pack", "FoldTensorCastPackOp"},
      {"linalg.pack", folder},
      {"linalg.pack", unnamed},
      {"linalg.transpose", "FoldFillWithTranspose"},
      {"linalg.transpose", "FoldTransposeWithTranspose"},
      {"linalg.transpose", "SwapTransposeWithBroadcast"},
      {"linalg.transpose", folder},
      {"linalg.unpack", "FoldTensorCastUnPackOp"},
      {"linalg.unpack", folder},
      {"linalg.unpack", unnamed},
      {"tensor.cast", "FoldTensorCastConsumerOp"},
      {"tensor.collapse_shape", "FoldFillWithTensorReshape"},
      {"tensor.concat", "FoldConcatsOfFill"},
      {"tensor.expand_shape", "FoldFillWithTensorReshape"},
      {"tensor.extract", "FoldFillWithTensorExtract"},
      {"tensor.insert_slice", "FoldInsertPadIntoFill"},
      {"tensor.pad", "FoldFillWithPad"},
      {anyOp, "EraseDeadLinalgOp"},
      {anyOp, "InferStaticShapeOfOperands"},
      {anyOp, folder},
  };
  return rules;
}
