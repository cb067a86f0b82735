# Bazel has a library for each of these. One compiles sooner in a unity build.
add_braid_library(BraidSupport
  Completion.cpp
  ControlFlow.cpp
  Editing.cpp
  FunctionGraph.cpp
  Loops.cpp
  MemRefUses.cpp
  OutputFile.cpp
  Placeholders.cpp
  ReleasePoints.cpp
  Subprograms.cpp
  SymbolReferences.cpp

  BRAID_LIBS
  BraidDialect

  MLIR_LIBS
  MLIRAffineDialect
  MLIRArithDialect
  MLIRAsyncDialect
  MLIRBufferizationDialect
  MLIRControlFlowDialect
  MLIRControlFlowInterfaces
  MLIRFunctionInterfaces
  MLIRGPUDialect
  MLIRIR
  MLIRLLVMDialect
  MLIRMemRefDialect
  MLIRLoopLikeInterface
  MLIRSCFDialect
  MLIRTensorDialect
  MLIRUBDialect
)

# It uses all of `llvm`, whose names clash with MLIR's.
set_source_files_properties(OutputFile.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
