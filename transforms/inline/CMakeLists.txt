add_braid_pass_declarations(Inline)

add_braid_library(BraidInlineCore
  AffineRules.cpp
  Budget.cpp
  CallGraph.cpp
  CallOrder.cpp
  CallRewriter.cpp
  CallSiteLocations.cpp
  Costs.cpp
  DirectCalls.cpp
  Exceptions.cpp
  Inliner.cpp
  Legality.cpp
  Likelihood.cpp
  Linkage.cpp
  LlvmFolding.cpp
  Planner.cpp
  Report.cpp
  Specializer.cpp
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
  MLIRFunctionInterfaces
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
