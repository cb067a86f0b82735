#ifndef BRAID_TRANSFORMS_SIMPLIFY_REWRITES_H
#define BRAID_TRANSFORMS_SIMPLIFY_REWRITES_H

#include "braid/transforms/simplify/Rules.h"
#include "mlir/Rewrite/FrozenRewritePatternSet.h"

namespace mlir::braid::simplify {

/// The canonicalization patterns and folders of the loaded dialects, less those
/// that the rules leave out. Threads may share it.
class Rewrites {
public:
  /// `patterns` run too.
  explicit Rewrites(RewritePatternSet patterns);

  /// The folders and `patterns` alone, since a canonicalization may undo a
  /// lowering. A pattern that has a rule is held to its precondition.
  static Rewrites forLowering(RewritePatternSet patterns);

  /// Whether the rules keep `op` from being folded.
  bool refusesFolder(Operation *op) const;

  MLIRContext *getContext() const { return context; }

  /// One pattern that folds an op, or else tries all patterns on it. With
  /// `remarks` it names each rule that it applies. One thread at a time may use
  /// it, and only while this object lives.
  std::unique_ptr<RewritePattern> createDispatcher(bool remarks) const;

private:
  class Dispatcher;

  /// Has the folders and no patterns.
  explicit Rewrites(MLIRContext *context);

  MLIRContext *context;
  FrozenRewritePatternSet patterns;
  DenseMap<const Pattern *, const Rule *> patternRules, restrictions;
  /// Has each op of a dialect with a table: null if it must not be folded.
  DenseMap<OperationName, const Rule *> folderRules;
};

} // namespace mlir::braid::simplify

#endif // BRAID_TRANSFORMS_SIMPLIFY_REWRITES_H
