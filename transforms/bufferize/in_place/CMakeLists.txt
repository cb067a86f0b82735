add_braid_library(BraidBufferizeInPlace
  Aliasing.cpp
  Conflicts.cpp
  Demand.cpp
  InPlace.cpp
  Materializations.cpp
  Plan.cpp
  PlanControlFlow.cpp
  Updates.cpp
  WritePlanner.cpp

  BRAID_LIBS
  BraidBufferizeAnalysis
  BraidBufferizeIR
  BraidSupport

  MLIR_LIBS
  MLIRAnalysis
  MLIRArithDialect
  MLIRBufferizationDialect
  MLIRControlFlowInterfaces
  MLIRFunctionInterfaces
  MLIRIR
  MLIRLinalgDialect
  MLIRLoopLikeInterface
  MLIRTensorDialect
)
