add_braid_pass_declarations(PlanMemory)

add_braid_library(BraidPlanMemory
  Flow.cpp
  FlowQueries.cpp
  Layout.cpp
  Obstacle.cpp
  PlanMemory.cpp
  Planner.cpp
  Report.cpp
  Rewrite.cpp
  Sizes.cpp
  Timeline.cpp

  BRAID_LIBS
  BraidPacking
  BraidSupport
  BraidTaskInterfaces

  MLIR_LIBS
  MLIRAffineDialect
  MLIRArithDialect
  MLIRAsyncDialect
  MLIRBufferizationDialect
  MLIRDataLayoutInterfaces
  MLIRFuncDialect
  MLIRFunctionInterfaces
  MLIRGPUDialect
  MLIRIR
  MLIRMemRefDialect
  MLIRPass
  MLIRSCFDialect
  MLIRUBDialect
  MLIRValueBoundsOpInterface
)
