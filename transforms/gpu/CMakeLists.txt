add_braid_pass_declarations(Gpu)

add_braid_library(BraidGpu
  BlockThreading.cpp
  Effects.cpp
  Footprints.cpp
  GpuAsync.cpp
  LowerGpuTokens.cpp
  Ownership.cpp
  Plan.cpp
  Synchronizer.cpp
  Threading.cpp
  Tokens.cpp

  BRAID_LIBS
  BraidDialect
  BraidRuntimeCalls
  BraidSupport
  BraidTaskInterfaces

  MLIR_LIBS
  MLIRAffineDialect
  MLIRAnalysis
  MLIRControlFlowDialect
  MLIRFunctionInterfaces
  MLIRGPUDialect
  MLIRGPUToGPURuntimeTransforms
  MLIRIR
  MLIRLLVMCommonConversion
  MLIRLLVMDialect
  MLIRMemRefDialect
  MLIRPass
  MLIRSCFDialect
  MLIRSideEffectInterfaces
  MLIRTransformUtils
)
