#include "braid/transforms/simplify/Rules.h"

using namespace mlir;
using namespace mlir::braid::simplify;

ArrayRef<Rule> braid::simplify::getSCFRules() {
  static constexpr Rule rules[] = {
      {"scf.execute_region", "MultiBlockExecuteInliner"},
      {"scf.execute_region", "SingleBlockExecuteInliner"},
      {"scf.for", "ForOpIterArgsFolder"},
      {"scf.for", "SimplifyTrivialLoops"},
      {"scf.forall", "ForallOpControlOperandsFolder"},
      {"scf.forall", "ForallOpIterArgsFolder"},
      {"scf.forall", "ForallOpReplaceConstantInductionVar"},
      {"scf.forall", "ForallOpSingleOrZeroIterationDimsFolder"},
      {"scf.if", "CombineIfs"},
      {"scf.if", "CombineNestedIfs"},
      {"scf.if", "ConditionPropagation"},
      {"scf.if", "ConvertTrivialIfToSelect"},
      {"scf.if", "RemoveEmptyElseBranch"},
      {"scf.if", "RemoveStaticCondition"},
      {"scf.if", "RemoveUnusedResults"},
      {"scf.if", "ReplaceIfYieldWithConditionOrValue"},
      {"scf.if", folder},
      {"scf.index_switch", "FoldConstantCase"},
      {"scf.parallel", "MergeNestedParallelLoops"},
      {"scf.parallel", "ParallelOpSingleOrZeroIterationDimsFolder"},
      {"scf.while", "RemoveLoopInvariantArgsFromBeforeBlock"},
      {"scf.while", "RemoveLoopInvariantValueYielded"},
      {"scf.while", "WhileCmpCond"},
      {"scf.while", "WhileConditionTruth"},
      {"scf.while", "WhileOpAlignBeforeArgs"},
      {"scf.while", "WhileRemoveDuplicatedResults"},
      {"scf.while", "WhileRemoveUnusedArgs"},
      {"scf.while", "WhileUnusedResult"},
      {"tensor.dim", "DimOfForallOp"},
  };
  return rules;
}
