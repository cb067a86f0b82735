// The upstream rewrites that Braid trusts. In the dialects that have a table
// here, a pattern or folder runs only if it is listed, and the random test
// checks that it applies each one. So a pattern that a newer MLIR adds or
// renames stays off until it has been tried.

#ifndef BRAID_TRANSFORMS_SIMPLIFY_RULES_H
#define BRAID_TRANSFORMS_SIMPLIFY_RULES_H

#include "mlir/Support/LLVM.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace mlir {
class Operation;
class RewritePatternSet;

namespace braid::simplify {

struct Rule {
  /// The op that the rewrite starts from, or `anyOp`.
  StringLiteral root;
  /// The pattern's class without namespaces and template arguments, or `folder`
  /// or `unnamed`.
  StringLiteral name;
  /// If set, the rewrite is tried only on the roots that this accepts.
  bool (*precondition)(Operation *root) = nullptr;
};

/// The root of a pattern that names none, and of the folder of each op that has
/// no rule of its own in its dialect's table.
constexpr StringLiteral anyOp = "*";
constexpr StringLiteral folder = "fold";
/// The patterns that are plain functions.
constexpr StringLiteral unnamed = "canonicalize";

/// Each lists what the dialect and its ops register, whatever the root.
ArrayRef<Rule> getLinalgRules();
ArrayRef<Rule> getMemRefRules();
ArrayRef<Rule> getSCFRules();
ArrayRef<Rule> getTensorRules();
ArrayRef<Rule> getVectorRules();

struct RuleTable {
  StringLiteral dialect;
  ArrayRef<Rule> rules;
};
ArrayRef<RuleTable> getRuleTables();

/// Preconditions for patterns of the dialects that have no table.
ArrayRef<Rule> getRestrictions();

/// Some patterns read every use of a branch's condition, which is quadratic
/// where many branches test one flag.
bool hasFewUsesOfCondition(Operation *branch);

/// Adds what those patterns would do for nested `scf.if` ops.
void populateNestedConditionPatterns(RewritePatternSet &patterns);

} // namespace braid::simplify
} // namespace mlir

#endif // BRAID_TRANSFORMS_SIMPLIFY_RULES_H
