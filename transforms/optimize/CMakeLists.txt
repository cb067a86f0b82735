add_braid_pass_declarations(Optimize)

add_braid_library(BraidOptimize
  Costs.cpp
  Elements.cpp
  Fusion.cpp
  FusionPlan.cpp
  Hoisting.cpp
  Optimize.cpp
  Reductions.cpp
  Scalars.cpp
  Scheduling.cpp
  Threads.cpp

  LINK_COMPONENTS
  TargetParser

  BRAID_LIBS
  BraidCanonicalizer
  BraidKernelSchedule
  BraidSimplify

  MLIR_LIBS
  MLIRArithDialect
  MLIRArithUtils
  MLIRBufferizationDialect
  MLIRComplexDialect
  MLIRDataLayoutInterfaces
  MLIRDialectUtils
  MLIRFunctionInterfaces
  MLIRIR
  MLIRLinalgDialect
  MLIRLoopLikeInterface
  MLIRMathDialect
  MLIRMemRefDialect
  MLIRPass
  MLIRSCFDialect
  MLIRTensorDialect
  MLIRTransformUtils
)
