add_braid_library(BraidRuntimeCalls
  RuntimeCalls.cpp

  BRAID_LIBS
  BraidSupport

  MLIR_LIBS
  MLIRIR
  MLIRLLVMDialect
)
