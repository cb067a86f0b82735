add_braid_pass_declarations(Array)

add_braid_library(BraidArrays
  LowerArrays.cpp

  BRAID_LIBS
  BraidArrayModels
  BraidDialect
  BraidRuntimeCalls
  BraidSupport

  MLIR_LIBS
  MLIRIR
  MLIRLLVMCommonConversion
  MLIRLLVMDialect
  MLIRMemRefDialect
  MLIRPass
)
