add_braid_library(BraidBufferizeFinalize
  Finalize.cpp
  Restoring.cpp

  BRAID_LIBS
  BraidBufferizeAnalysis
  BraidBufferizeIR
  BraidSupport

  MLIR_LIBS
  MLIRBufferizationDialect
  MLIRIR
  MLIRMemRefDialect
)
