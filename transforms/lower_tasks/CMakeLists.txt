add_braid_pass_declarations(LowerTasks)

add_braid_library(BraidLowerTasks
  Callees.cpp
  Coroutines.cpp
  Flattening.cpp
  Frames.cpp
  LowerTasks.cpp
  Outlining.cpp
  References.cpp
  RuntimeOps.cpp
  TaskLowering.cpp

  BRAID_LIBS
  BraidRuntimeCalls
  BraidSupport

  MLIR_LIBS
  MLIRAsyncDialect
  MLIRControlFlowDialect
  MLIRFuncDialect
  MLIRIR
  MLIRLLVMCommonConversion
  MLIRLLVMDialect
  MLIRMemRefDialect
  MLIRPass
  MLIRRewrite
  MLIRSCFDialect
  MLIRSCFToControlFlow
  MLIRTransformUtils
  MLIRUBDialect
)
