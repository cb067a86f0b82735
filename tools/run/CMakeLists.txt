add_braid_library(BraidRun INTERNAL
  EntryPoint.cpp
  Globals.cpp
  Jit.cpp
  Literals.cpp
  Run.cpp
  Sanitizer.cpp
  Statistics.cpp

  LINK_COMPONENTS
  Core
  Instrumentation
  OrcJIT
  Passes
  native

  BRAID_LIBS
  BraidBufferize
  BraidConvert
  BraidDriver
  BraidGpu
  BraidOptimize
  BraidPipeline
  BraidRegister
  BraidRuntimeCalls
  BraidSupport
  BraidTaskInterfaces
  BraidPlanMemory
  BraidToLLVM
  BraidUpstream

  MLIR_LIBS
  MLIRArithDialect
  MLIRAsmParser
  MLIRAsyncDialect
  MLIRDataLayoutInterfaces
  MLIRFuncDialect
  MLIRIR
  MLIRLLVMCommonConversion
  MLIRLLVMDialect
  MLIRMemRefDialect
  MLIRParser
  MLIRPass
  MLIRSCFDialect
  MLIRTargetLLVMIRExport
)

# libMLIR.so has none of these.
target_link_libraries(BraidRun INTERFACE
  BraidRuntimeArrays
  BraidRuntimeCuda
  BraidRuntimeIO
  BraidRuntimeTasks
  MLIRExecutionEngineUtils
  mlir_c_runner_utils
  mlir_runner_utils
)

# Programs find the runtime, the functions here and MLIR's runner utilities by name.
target_link_options(BraidRun INTERFACE
  "LINKER:--dynamic-list=${CMAKE_CURRENT_SOURCE_DIR}/exports.lds"
  LINKER:--no-as-needed
)
