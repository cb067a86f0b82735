add_braid_library(BraidProgram INTERNAL
  CommandLine.cpp
  Entries.cpp
  Exports.cpp
  Globals.cpp
  Lowering.cpp
  Numbers.cpp
  Translation.cpp

  LINK_COMPONENTS
  Core
  Target
  native

  BRAID_LIBS
  BraidBufferize
  BraidConvert
  BraidDialect
  BraidDriver
  BraidGpu
  BraidInline
  BraidOptimize
  BraidPipeline
  BraidPlanMemory
  BraidRegister
  BraidSupport
  BraidTaskInterfaces
  BraidToLLVM
  BraidUpstream

  MLIR_LIBS
  MLIRArithDialect
  MLIRAsyncDialect
  MLIRBufferizationDialect
  MLIRDataLayoutInterfaces
  MLIRFuncDialect
  MLIRFunctionInterfaces
  MLIRIR
  MLIRLLVMCommonConversion
  MLIRLLVMDialect
  MLIRMemRefDialect
  MLIRParser
  MLIRPass
  MLIRTargetLLVMIRExport
)
# libMLIR.so lacks it.
target_link_libraries(BraidProgram INTERFACE MLIRExecutionEngineUtils)

if(NOT BRAID_HAS_RUNTIME)
  return()
endif()

add_braid_library(BraidJit INTERNAL
  Heap.cpp
  Jit.cpp
  Library.cpp
  Sanitizer.cpp

  LINK_COMPONENTS
  Core
  Instrumentation
  OrcJIT
  Passes

  BRAID_LIBS
  BraidProgram

  MLIR_LIBS
  MLIRIR
  MLIRLLVMDialect
  MLIRMemRefDialect
)
