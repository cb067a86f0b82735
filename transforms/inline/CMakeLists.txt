add_braid_pass_declarations(Inline)

add_braid_library(BraidInlineCore
  AffineRules.cpp
  CallGraph.cpp
  CallOrder.cpp
  CallRewriter.cpp
  CallSiteLocations.cpp
  DirectCalls.cpp
  Inliner.cpp
  Legality.cpp
  Linkage.cpp
  Planner.cpp
  Report.cpp
  StackMemory.cpp

  BRAID_LIBS
  BraidSupport
  BraidTaskInterfaces

  MLIR_LIBS
  MLIRAffineDialect
  MLIRAffineToStandard
  MLIRCallInterfaces
  MLIRCastInterfaces
  MLIRControlFlowInterfaces
  MLIRDataLayoutInterfaces
  MLIRFuncDialect
  MLIRIR
  MLIRLLVMDialect
  MLIRLoopLikeInterface
  MLIRMemRefDialect
  MLIRRewrite
  MLIRSCFDialect
  MLIRSideEffectInterfaces
  MLIRTransformUtils
)

add_braid_library(BraidInline
  Passes.cpp

  BRAID_LIBS
  BraidCanonicalizer
  BraidInlineCore
  BraidSupport

  MLIR_LIBS
  MLIRArithDialect
  MLIRFuncInlinerExtension
  MLIRIR
  MLIRLLVMDialect
  MLIRLLVMIRTransforms
  MLIRMemRefDialect
  MLIRPass
  MLIRSCFDialect
)
