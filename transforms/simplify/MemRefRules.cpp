#include "braid/transforms/simplify/Rules.h"

using namespace mlir;
using namespace mlir::braid::simplify;

ArrayRef<Rule> braid::simplify::getMemRefRules() {
  static constexpr Rule rules[] = {
      {"memref.alloc", "SimplifyAllocConst"},
      {"memref.alloc", "SimplifyDeadAlloc"},
      {"memref.alloca", "SimplifyAllocConst"},
      {"memref.alloca", "SimplifyDeadAlloc"},
      {"memref.alloca_scope", "AllocaScopeHoister"},
      {"memref.alloca_scope", "AllocaScopeInliner"},
      {"memref.assume_alignment", folder},
      {"memref.atomic_rmw", folder},
      {"memref.cast", folder},
      {"memref.collapse_shape", "CollapseShapeOpMemRefCastFolder"},
      {"memref.collapse_shape", "ComposeCollapseOfExpandOp"},
      {"memref.collapse_shape", "ComposeReassociativeReshapeOps"},
      {"memref.collapse_shape", folder},
      {"memref.copy", "FoldCopyOfCast"},
      {"memref.copy", "FoldEmptyCopy"},
      {"memref.copy", "FoldSelfCopy"},
      {"memref.copy", folder},
      {"memref.dealloc", folder},
      {"memref.dim", "DimOfMemRefReshape"},
      {"memref.dim", folder},
      {"memref.dma_start", folder},
      {"memref.dma_wait", folder},
      {"memref.expand_shape", "ComposeExpandOfCollapseOp"},
      {"memref.expand_shape", "ComposeReassociativeReshapeOps"},
      {"memref.expand_shape", folder},
      {"memref.extract_strided_metadata", folder},
      {"memref.load", folder},
      {"memref.memory_space_cast", folder},
      {"memref.prefetch", folder},
      {"memref.rank", folder},
      {"memref.realloc", "SimplifyDeadAlloc"},
      {"memref.reinterpret_cast",
       "ReinterpretCastOpExtractStridedMetadataFolder"},
      {"memref.reinterpret_cast", folder},
      {"memref.store", folder},
      {"memref.subview", "OpWithOffsetSizesAndStridesConstantArgumentFolder"},
      {"memref.subview", "SubViewOpMemRefCastFolder"},
      {"memref.subview", "TrivialSubViewOpFolder"},
      {"memref.subview", folder},
      {"memref.transpose", folder},
      {"memref.view", "ViewOpMemrefCastFolder"},
      {"memref.view", "ViewOpShapeFolder"},
      {"memref.view", folder},
  };
  return rules;
}
